# Model-written words that suggest an emotion, separated by spaces.
like: >-
  喜欢 喜爱 爱你 我爱 最爱 大爱 热爱 深爱 爱上 爱死 心爱 亲爱 可爱 有爱 真爱 钟爱 偏爱 疼爱 宠爱 迷上 迷人 着迷 心动 中意
  欣赏 佩服 敬佩 钦佩 崇拜 敬仰 尊敬 致敬 敬意 赞 称赞 好评 推荐 支持 力挺 加油 相信 信任 看好 感谢 谢谢 多谢 感激 感恩 感动
  感人 动人 珍惜 祝福 祝愿 期待 向往 羡慕 好看 好听 好吃 好喝 好用 好美 很美 真美 太美 最美 美丽 美好 美味 美妙 优美 唯美 完美
  漂亮 帅 酷 萌 靓 棒 不错 很好 真好 挺好 最好的 超好 厉害 给力 威武 牛逼 真牛 太牛 优秀 出色 杰出 精彩 精致 精美 经典 伟大 了不起
  好样的 不愧 值得 难得 有才 才华 天才 聪明 智慧 善良 真诚 温柔 温暖 温馨 贴心 体贴 可贵 珍贵 宝贵 勇敢 坚强 敬业 无私 大方
  优雅 气质 魅力 性感 时尚 浪漫 清新 可口 惊艳 绝了 一流 英雄 榜样 偶像 女神 男神 大师 宝贝 好人 乖 懂事 骄傲 自豪 受益 亲切
  实用 华丽 霸气 神器 强大 么么哒 抱抱 好书 好文 好片 好男人 好朋友 美女 魅惑 震撼
  love loves adore adorable admire beautiful gorgeous cute favourite favorite talented fond
  stunning handsome respect grateful masterpiece recommend sweetest
sad: >-
  难过 伤心 悲伤 哀伤 忧伤 伤感 感伤 悲痛 悲哀 悲剧 悲催 悲惨 杯具 痛苦 痛心 心痛 心疼 心酸 辛酸 心碎 心寒 心凉 心累 揪心 难受
  哭 泪 呜呜 哽咽 唉 哎 叹息 可怜 可惜 遗憾 惋惜 后悔 内疚 愧疚 自责 对不起 抱歉 失望 绝望 失落 失恋 失眠 失去 失败 沮丧 低落
  郁闷 抑郁 忧郁 压抑 消沉 颓废 惆怅 凄凉 凄惨 孤单 孤独 寂寞 空虚 无助 无奈 无力 迷茫 委屈 受伤 伤害 伤不起 伤痛 伤口 痛 疼
  好累 很累 太累 累了 累死 疲惫 憔悴 煎熬 折磨 苦逼 命苦 好苦 苦涩 惨 倒霉 不幸 不开心 不快乐 不高兴 不舒服 不好受 心情不好 舍不得 不舍
  想念 思念 怀念 想家 分手 离别 离开 离去 错过 回不去 再也 去世 逝世 离世 逝者 遇难 安息 走好 哀悼 悼念 默哀 天堂 崩溃 撑不住
  想死 生病 感冒 发烧 遗忘 落寞 沉重 桑心
  sad sadly sadness unhappy cry crying cried tears lonely depressed miserable heartbroken
  disappointed disappointing regret pity sorry miss died failed unfortunately upset hopeless
  devastated gutted homesick grief hurts forgive
disgust: >-
  恶心 讨厌 厌恶 厌倦 厌烦 反感 嫌弃 鄙视 瞧不起 看不起 看不惯 受不了 不喜欢 烦 无语 无聊 没意思 没劲 虚伪 虚假 做作 装逼 真能装
  无耻 可耻 卑鄙 龌龊 猥琐 下流 肮脏 脏 臭 丑 难看 难吃 难听 难用 烂 垃圾 差劲 太差 很差 真差 差评 糟糕 坑爹 坑人 忽悠 骗子 骗人 欺骗
  谎言 撒谎 造假 造谣 炒作 作秀 抄袭 山寨 扯淡 胡说 胡扯 瞎扯 废话 荒唐 荒谬 可笑 可悲 笑话 讽刺 离谱 奇葩 极品 变态 脑残 弱智 白痴
  愚蠢 蠢 愚昧 无知 幼稚 自私 小气 势利 贪婪 冷漠 麻木 浮躁 低俗 庸俗 恶俗 恶劣 丑陋 腐败 贪污 贪官 黑幕 黑暗 勾结 特权 垄断 堕落
  沦丧 丢人 丢脸 好意思 脸皮 嘴脸 小人 所谓 砖家 狗血 不靠谱 不负责 没素质 素质 底线 借口 推卸 敷衍 糊弄 折腾 浪费 自以为是 有意思吗
  凭啥 难道 何必 乱七八糟 莫名其妙 神经病 不要脸 不满 质疑 吐槽 极端 歧视 误导 呕 无能 不配 没救 贱 汉奸 流氓 纠结 尴尬
  disgusting disgusted gross yuck ew eww nasty filthy stinks revolting awful horrible terrible
  lousy ugly hideous boring dislike hate despise loathe rubbish garbage sucks pathetic cringe
angry: >-
  生气 气死 气炸 气愤 气人 气得 来气 愤怒 愤慨 怒 恼火 火大 发火 发飙 抓狂 恨 可恨 可恶 该死 去死 找死 该杀 枪毙 死刑 严惩 滚 滚蛋 闭嘴
  混蛋 王八蛋 畜生 畜牲 禽兽 人渣 败类 杂种 狗日 狗屁 放屁 屁事 妈的 他妈 你妈 尼玛 你妹 特么 卧槽 我操 我靠 我擦 我草 tmd nnd 傻逼 sb 老子
  老娘 有病 过分 欺人太甚 岂有此理 忍无可忍 受够 凭什么 有完没完 丧尽天良 天理 王法 无法无天 令人发指 不得好死 报应 诅咒 缺德 黑心 良心 没人性
  还是人吗 谴责 抗议 抵制 投诉 嚣张 土匪 强盗 什么东西 什么玩意 什么态度 什么世道 搞什么 干什么吃的 有木有 骂
  angry furious mad livid fuming outrageous unacceptable ridiculous damn hell idiot stupid jerk
  bastard bastards pissed fuck fucking wtf ffs dare nonsense
happy: >-
  开心 高兴 快乐 愉快 欢乐 喜悦 欣喜 惊喜 欢喜 幸福 兴奋 激动 哈哈 嘻嘻 嘿嘿 呵呵 吼吼 咔咔 啦啦 哇哈 耶 噗 爽 痛快 过瘾 尽兴 舒服 舒畅
  舒心 惬意 轻松 享受 满足 知足 满意 欣慰 得意 美滋滋 甜蜜 好玩 有趣 好笑 搞笑 笑死 大笑 爆笑 笑喷 笑翻 微笑 笑容 偷笑 逗 乐死 乐趣 太好了
  好心情 心情好 心情不错 心情大好 终于 总算 搞定 成功 胜利 赢了 圆满 顺利 恭喜 祝贺 庆祝 喜庆 喜讯 好消息 幸运 好运 走运 荣幸 中奖 放假 收获
  充实 热闹 撒花 迫不及待 如意 啦 咯 喽 早安
  happy glad delighted pleased pleasure thrilled excited exciting yay hooray woohoo haha hahaha
  lol lmao fun great wonderful fantastic awesome excellent congratulations enjoy enjoyed thanks
  thank nice lovely perfect wow
