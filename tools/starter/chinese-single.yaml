# Model-written and model-labelled: single messages, with replies of their own in several emotions.
# tools/starter_corpus.py explains the format.

- feeling: happy
  posts: 今天终于放假了
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太好了，放假真开心！
  other: 放假打算去哪里玩？
  like: 真羡慕你，好好休息吧
  sad: 我还要上班，好难过
  disgust: 放假到处都是人，真讨厌
  angry: 凭什么我们不放假！
- feeling: happy
  posts: 明天开始放长假啦
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 哈哈，终于可以出去玩了
  other: 你们放几天假？
  like: 有长假真好，好羡慕你
  sad: 唉，我一天假都没有
  disgust: 最讨厌假期人挤人了
  angry: 气死我了，我还得值班！
- feeling: sad
  posts: 假期马上就要结束了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你
- feeling: other
  posts: 你放假有什么安排
  other: 还没想好，在家休息吧
  like: 我最喜欢在家陪你了
  happy: 我要出去玩，好开心！
- feeling: angry
  posts: 说好的假期又取消了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 问问以后能不能补假
- feeling: happy
  posts: 终于到周末了
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太好了，可以睡懒觉了
- feeling: like
  posts: 好喜欢放假的日子
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也最喜欢放假了
- feeling: disgust
  posts: 放假哪里都是人，真烦
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 人挤人的，真受不了
- feeling: sad
  posts: 别人都放假了就我没有
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你这么努力，真了不起
- feeling: happy
  posts: 我们下周就放暑假了
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太棒了，可以好好玩了
- feeling: sad
  posts: 又要加班到半夜
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己 | 你这么努力，真佩服你
  other: 忙完早点回家休息
  sad: 太辛苦了，好心疼你
  disgust: 我最讨厌加班了
  angry: 天天加班，太过分了！
  happy: 哈哈，我已经下班了
- feeling: angry
  posts: 老板又让我周末加班
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 周末加班有加班费吗？
  like: 你真能干，我很佩服
  sad: 唉，周末又没有了
  disgust: 这种老板真让人讨厌
  angry: 凭什么周末还要加班！
  happy: 哈哈，还好我不用加班
- feeling: sad
  posts: 天天加班好累啊
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己 | 抱抱你，你是最棒的
- feeling: angry
  posts: 加班还不给加班费
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 先把加班时间记下来
- feeling: happy
  posts: 今天不用加班啦
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，一起去吃饭吧
- feeling: other
  posts: 你今晚还要加班吗
  other: 可能要加一会儿班
  happy: 不用加班，好开心！
- feeling: disgust
  posts: 真讨厌没完没了的加班
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我也是，加班烦透了
- feeling: sad
  posts: 办公室就剩我一个人了
  like: 这种感觉不好受，我在这里陪你 | 你不是一个人，我陪着你 | 你工作真认真，佩服
- feeling: other
  posts: 我刚下班，还没吃饭
  other: 快去吃点东西吧
  like: 你这么努力，真了不起
- feeling: sad
  posts: 工作太多，做不完了
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己 | 你那么能干，一定行
- feeling: sad
  posts: 这次考试没考好
  like: 别灰心，我相信你下次会更好 | 一次挫折不算什么，我支持你 | 在我心里你是最棒的
  other: 看看错在哪里，下次再来
  sad: 我也没考好，好难过
  disgust: 我最讨厌考试了
  angry: 题目那么难，太气人了！
  happy: 哈哈，下次一定能考好
- feeling: happy
  posts: 我考了全班第一名
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，真为你高兴！
- feeling: sad
  posts: 我数学又不及格
  like: 别灰心，我相信你下次会更好 | 一次挫折不算什么，我支持你 | 你很努力了，我支持你
- feeling: angry
  posts: 考的全是没学过的题
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 等成绩出来再说吧
- feeling: other
  posts: 考试成绩出来了吗
  other: 还没有，再等等吧
  happy: 出来了，我通过啦！
- feeling: disgust
  posts: 复习真是太烦人了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，看到书就烦
- feeling: happy
  posts: 我考上大学啦
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，太开心了！
- feeling: sad
  posts: 下大雨了，我没带伞
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好可怜，别淋感冒了
  other: 等雨小一点再走吧
  like: 亲爱的，我去接你
  disgust: 这种天气真讨厌
  angry: 这雨来得太气人了！
  happy: 哈哈，还好我带伞了
- feeling: disgust
  posts: 天天下雨，烦死了
  other: 这种天气，出门要照顾好自己 | 这天气还是待在屋里舒服 | 听说明天就晴了
- feeling: like
  posts: 我喜欢听下雨的声音
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也喜欢，特别好听
- feeling: sad
  posts: 我被雨淋湿了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好心疼你，别感冒了
- feeling: happy
  posts: 雨终于停了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，可以出门了！
- feeling: angry
  posts: 刚洗完车就下雨
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 下次先看天气预报
- feeling: disgust
  posts: 下雨天衣服都晒不干
  other: 这种天气，出门要照顾好自己 | 这天气还是待在屋里舒服 | 用吹风机吹一下吧
- feeling: disgust
  posts: 这家店的菜太难吃了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，难吃得想吐
  other: 下次换一家店吧
  like: 我还是喜欢你做的菜
  sad: 唉，白花钱了
  angry: 又贵又难吃，气死我了！
  happy: 哈哈，还好我没去吃
- feeling: disgust
  posts: 菜里居然有一根头发
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太恶心了，别吃了
  other: 让服务员换一份吧
  like: 你真细心，好佩服
  sad: 唉，好好的饭吃不成了
  angry: 太过分了，必须投诉！
  happy: 哈哈，还好我没点这个
- feeling: disgust
  posts: 食堂的饭越来越难吃
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 看着就没胃口，真恶心
- feeling: angry
  posts: 这顿饭又贵又难吃
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 以后别去那家了
- feeling: disgust
  posts: 这个汤咸得没法喝
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太难喝了，真受不了
- feeling: angry
  posts: 等了一小时还没上菜
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 再问问服务员吧
- feeling: disgust
  posts: 这家饭店太脏了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 真恶心，再也不来了
- feeling: disgust
  posts: 牛奶好像变酸了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 好恶心，快扔了吧
- feeling: angry
  posts: 服务员态度太差了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 可以找店长说一下
- feeling: happy
  posts: 今晚去吃火锅啦
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太好了，我也要去！
  other: 你们去哪家店吃？
  like: 我最喜欢吃火锅了
  sad: 唉，我只能吃泡面
  disgust: 一身火锅味，真讨厌
  angry: 居然不叫我，太过分了！
- feeling: like
  posts: 这个蛋糕太好吃了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也超喜欢这个蛋糕
  other: 是在哪家店买的？
  sad: 可惜我吃不到
  disgust: 太甜了，我受不了
  angry: 居然不给我留，气死了！
  happy: 哈哈，吃蛋糕最开心了
- feeling: like
  posts: 这家的面条真好吃
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也很喜欢这家店
- feeling: sad
  posts: 肚子好饿啊
  other: 那就吃点好的，来碗面怎么样？ | 你现在最想吃什么？ | 快去吃点东西吧
- feeling: happy
  posts: 今天吃烧烤吃得好饱
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，吃饱了真开心
- feeling: like
  posts: 我最喜欢吃饺子了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也喜欢，特别好吃
- feeling: like
  posts: 今天的西瓜真甜
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我最喜欢吃西瓜了
- feeling: happy
  posts: 发现一家好吃的店
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，快带我去吃！
- feeling: sad
  posts: 我的猫生病了
  like: 你一定很担心，希望早日康复 | 别太着急，有你照顾会好起来的 | 你对它真好，好有爱心
  other: 快带它去医院看看
  sad: 好心疼，希望它快点好
  disgust: 我最讨厌去宠物医院了
  angry: 谁乱喂它了，太气人了！
  happy: 放心，很快就会好啦
- feeling: like
  posts: 我家的猫太可爱了
  like: 好可爱呀，我最喜欢小动物了 | 真可爱，再跟我说说它吧 | 好可爱，我最喜欢猫了
  other: 你的猫多大了？
  sad: 唉，我家不让养猫
  disgust: 猫到处掉毛，真讨厌
  angry: 我家猫只会咬人，气死了
  happy: 哈哈，看到猫就开心
- feeling: sad
  posts: 我的猫不见了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好难过，希望它快回来
- feeling: angry
  posts: 猫把我的杯子打碎了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 小心点，别伤到手
- feeling: disgust
  posts: 家里到处都是猫毛
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 到处是毛，真受不了
- feeling: like
  posts: 小猫在我怀里睡着了
  like: 好可爱呀，我最喜欢小动物了 | 真可爱，再跟我说说它吧 | 太可爱了，好想抱抱
- feeling: sad
  posts: 小猫一天没吃东西了
  like: 你一定很担心，希望早日康复 | 别太着急，有你照顾会好起来的 | 你真细心，对它真好
- feeling: sad
  posts: 楼下的流浪猫好可怜
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你真善良，好喜欢你
- feeling: happy
  posts: 我家猫的病好了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，终于放心了！
- feeling: like
  posts: 这只小狗好可爱
  like: 好可爱呀，我最喜欢小动物了 | 真可爱，再跟我说说它吧 | 好可爱，我最喜欢狗了
  other: 它是什么品种？
  sad: 我想起我的狗了，好难过
  disgust: 狗身上有味道，真讨厌
  angry: 它刚才还咬我，气死了！
  happy: 哈哈，它在摇尾巴呢
- feeling: angry
  posts: 狗把我的鞋咬坏了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 以后把鞋收起来吧
- feeling: happy
  posts: 今天带狗去公园玩了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，它一定很开心
- feeling: angry
  posts: 有人遛狗不牵绳
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 离远一点，注意安全
- feeling: sad
  posts: 养了十年的狗走了
  sad: 听到这个真难过，我陪着你 | 请节哀，你一定很伤心 | 好难过，我也想哭
- feeling: other
  posts: 我想养一只小狗
  other: 养狗要有时间陪它
  like: 我也喜欢小狗，好可爱
  happy: 太好了，养狗很开心的
- feeling: disgust
  posts: 出门踩到狗的便便了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 天哪，太恶心了
- feeling: happy
  posts: 我家狗学会握手了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 哈哈，太好玩了
- feeling: like
  posts: 小狗每天都等我回家
  like: 好可爱呀，我最喜欢小动物了 | 真可爱，再跟我说说它吧 | 它真的好爱你啊
- feeling: sad
  posts: 头疼了一整天
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生 | 抱抱你，我陪着你
- feeling: sad
  posts: 肚子疼得厉害
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生
- feeling: happy
  posts: 我的感冒终于好了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，真为你高兴！
- feeling: disgust
  posts: 这个药太苦了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌吃药了
- feeling: sad
  posts: 牙疼得睡不着
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生
- feeling: other
  posts: 你身体好点了吗
  other: 好一点了，还在吃药
  like: 你真贴心，谢谢关心
  happy: 已经全好啦，哈哈
- feeling: sad
  posts: 一个人在医院打针
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生 | 你真勇敢，抱抱你
- feeling: angry
  posts: 看病排了一上午的队
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 下次提前挂号吧
- feeling: angry
  posts: 路上又堵车了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 别着急，慢慢开
  like: 你真有耐心，好佩服
  sad: 唉，又要迟到了
  disgust: 我最讨厌堵车了
  angry: 天天堵车，气死我了！
  happy: 哈哈，还好我坐地铁
- feeling: disgust
  posts: 早上的地铁太挤了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 又挤又闷，真受不了
  other: 早点出门会好一些
  like: 天天挤地铁，真佩服你
  sad: 唉，我都挤不上去
  angry: 挤来挤去，气死我了！
  happy: 哈哈，我今天有座位
- feeling: angry
  posts: 堵了一个小时还没动
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 前面可能在修路
- feeling: angry
  posts: 公交车怎么还不来
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 再等等，应该快了
- feeling: happy
  posts: 今天一路都是绿灯
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，运气太好了！
- feeling: sad
  posts: 上班又迟到了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 唉，又要扣钱了
- feeling: angry
  posts: 有人在车站插队
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 提醒他去后面排队
- feeling: other
  posts: 你每天怎么去上班
  other: 我一般坐地铁
  like: 我喜欢骑车去上班
  happy: 走路就到啦，哈哈
- feeling: sad
  posts: 半天都打不到车
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好可怜，我也打不到
- feeling: happy
  posts: 我买了一件新衣服
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，穿新衣服真开心
  other: 多少钱买的？
  like: 真好看，我很喜欢
  sad: 唉，我都没钱买衣服
  disgust: 这个颜色真难看
  angry: 又乱花钱，气死我了！
- feeling: other
  posts: 周末一起去逛街吧
  other: 可以，几点出发？
  like: 我最喜欢和你逛街了
  happy: 好呀好呀，太开心了！
- feeling: happy
  posts: 商场今天打五折
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，快去买！
- feeling: angry
  posts: 新买的鞋一天就坏了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 拿去店里换一双吧
- feeling: like
  posts: 这条裙子真好看
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 你穿一定很漂亮
- feeling: sad
  posts: 喜欢的衣服卖完了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好可惜，来晚了
- feeling: disgust
  posts: 网上买的衣服太丑了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 真难看，太差劲了
- feeling: sad
  posts: 我又忍不住买东西了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你的眼光一直很好
- feeling: happy
  posts: 买到了便宜又好看的包
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，你赚到了！
- feeling: happy
  posts: 今天见到老朋友了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，一定很开心吧
  other: 你们多久没见了？
  like: 真羡慕你们的友情
  sad: 唉，我好想我的朋友
  disgust: 我最讨厌聚会了
  angry: 居然不叫我，太过分了！
- feeling: sad
  posts: 我和朋友吵架了
  like: 心里一定很难受，抱抱你 | 你值得被好好对待，我陪着你 | 抱抱你，我一直支持你
  other: 找个时间好好聊聊
  sad: 别哭，我也替你难过
  disgust: 我最讨厌吵架了
  angry: 他怎么能这样，太过分了
  happy: 放心，明天就和好啦
- feeling: like
  posts: 有你这个朋友真好
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，听了真开心
- feeling: angry
  posts: 朋友又放我鸽子
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 问问他是不是有事
- feeling: sad
  posts: 好朋友要去外地了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你们的感情真好
- feeling: happy
  posts: 晚上和朋友一起聚会
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太好了，玩得开心！
- feeling: angry
  posts: 朋友借钱一直不还
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 直接跟他说吧
- feeling: disgust
  posts: 有人在背后说我坏话
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 这种人真恶心
- feeling: happy
  posts: 我交到新朋友了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，真为你高兴！
- feeling: happy
  posts: 我们终于和好了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，这下开心了吧
- feeling: sad
  posts: 我有点想家了
  like: 这种感觉不好受，我在这里陪你 | 你不是一个人，我陪着你 | 抱抱你，我陪着你
  other: 给家里打个电话吧
  sad: 我也想家，好想哭
  disgust: 真讨厌离家这么远
  angry: 总不给假回家，气死了！
  happy: 哈哈，放假就能回家啦
- feeling: like
  posts: 妈妈做的菜最好吃
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 你妈妈真好，好羡慕
  other: 她最拿手的是什么菜？
  sad: 我好久没吃到了，想哭
  disgust: 一比食堂真是太难吃了
  angry: 都不叫我去吃，真气人！
  happy: 哈哈，回家吃饭最幸福
- feeling: happy
  posts: 明天就能回家了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，回家真开心！
- feeling: sad
  posts: 奶奶生病住院了
  like: 你一定很担心，希望早日康复 | 别太着急，有你照顾会好起来的 | 你真孝顺，奶奶有福气
- feeling: disgust
  posts: 家里又催我结婚
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌被催了
- feeling: like
  posts: 爸爸来车站接我了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 你爸爸真好，真爱你
- feeling: angry
  posts: 弟弟又乱动我的东西
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 跟他好好说一下
- feeling: sad
  posts: 爸妈的头发都白了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你真是个孝顺的孩子
- feeling: happy
  posts: 一家人一起吃饭真开心
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，这就是幸福
- feeling: sad
  posts: 我刚和妈妈吵架了
  like: 心里一定很难受，抱抱你 | 你值得被好好对待，我陪着你 | 妈妈其实很爱你
- feeling: happy
  posts: 今天睡到自然醒
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，睡饱了真开心
  other: 你睡到了几点？
  like: 真羡慕你能睡懒觉
  sad: 唉，我六点就起了
  disgust: 睡到中午，真受不了你
  angry: 我被吵醒了，气死了！
- feeling: sad
  posts: 好困啊，想睡觉
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己 | 快睡吧，亲爱的
- feeling: disgust
  posts: 真不想起床
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌早起了
- feeling: sad
  posts: 半夜了还是睡不着
  like: 睡不好真难受，试试慢慢深呼吸 | 放松一点，希望你能睡个好觉 | 我喜欢陪你聊天
- feeling: sad
  posts: 我做了一个噩梦
  like: 睡不好真难受，试试慢慢深呼吸 | 放松一点，希望你能睡个好觉 | 别怕，亲爱的，有我在
- feeling: angry
  posts: 刚睡着就被电话吵醒
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 睡前把手机静音吧
- feeling: other
  posts: 你怎么还不睡觉
  other: 马上就去睡了
  like: 因为我在想你呀
- feeling: happy
  posts: 昨晚做了个好梦
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，祝你美梦成真
- feeling: other
  posts: 我昨天又熬夜了
  other: 今天早点睡吧
- feeling: happy
  posts: 我游戏终于赢了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 哈哈，赢了真开心！
  other: 你玩的是什么游戏？
  like: 你太厉害了，带带我
  sad: 唉，我一直在输
  angry: 赢了不带我，太过分了！
- feeling: angry
  posts: 打游戏又输了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 休息一下再玩吧
  like: 在我心里你最厉害
  sad: 唉，我也输了一晚上
  disgust: 这个游戏真没意思
  angry: 又输了，气死我了！
  happy: 哈哈，下一把就赢了
- feeling: other
  posts: 晚上一起打游戏吗
  other: 可以，几点开始？
  like: 我最喜欢和你一起玩
  happy: 好呀，太开心了！
- feeling: angry
  posts: 队友又中途退出了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 可能是他断网了
- feeling: like
  posts: 这个游戏太好玩了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也超喜欢这个游戏
- feeling: sad
  posts: 我的游戏账号丢了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 玩了那么久，好可惜
- feeling: disgust
  posts: 游戏里有人作弊
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 作弊的人真恶心
- feeling: happy
  posts: 我终于通关了[哈哈]
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜通关，太棒了！
- feeling: sad
  posts: 妈妈不让我玩游戏
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 妈妈也是爱你呀
- feeling: disgust
  posts: 这个游戏越来越无聊
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，我都玩腻了
- feeling: like
  posts: 这部电影太好看了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也超喜欢这部电影
  other: 电影讲的是什么？
  sad: 可惜我还没时间看
  disgust: 我觉得很难看，真无聊
  angry: 看电影不叫我，气死了！
  happy: 哈哈，我看得好开心
- feeling: disgust
  posts: 这部电影真难看
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，又长又无聊
  other: 下次先看看评价吧
  like: 我倒是挺喜欢的
  sad: 唉，白买票了
  angry: 浪费时间，气死我了！
  happy: 哈哈，还好我没去看
- feeling: other
  posts: 晚上去看电影吧
  other: 可以，看哪一部？
  like: 我最喜欢和你看电影
  happy: 太好了，我去买票！
- feeling: sad
  posts: 看电影看哭了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你真是个温柔的人
- feeling: angry
  posts: 有人提前告诉我结局
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 过程也值得看看
- feeling: disgust
  posts: 电影院里有人一直说话
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 这种人真让人讨厌
- feeling: happy
  posts: 这部喜剧笑死我了
  happy: 哈哈，你开心我就开心！ | 哈哈，笑一笑真好！ | 哈哈，我也笑得不行
- feeling: like
  posts: 女主角演得真好
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也很喜欢她，真棒
- feeling: other
  posts: 最近有什么好看的电影
  other: 你想看什么类型的？
  like: 我很喜欢那部动画片
  happy: 那部喜剧超好笑，哈哈
- feeling: happy
  posts: 我搬到新家啦
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 恭喜你，住新家真开心！
  other: 新家在哪里？
  like: 新家真漂亮，好喜欢
  sad: 你搬走了，我好难过
  disgust: 我最讨厌搬家了
  angry: 搬家都不告诉我，气人！
- feeling: sad
  posts: 搬家真的好累
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己 | 自己搬家，你真厉害
- feeling: angry
  posts: 房东又涨房租了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 跟房东商量一下吧
  like: 你真能忍，我很佩服
  sad: 唉，快住不起了
  disgust: 这种房东真讨厌
  angry: 又涨价，太过分了！
  happy: 哈哈，还好我的没涨
- feeling: other
  posts: 我下周要搬家了
  other: 东西收拾好了吗？
  like: 真羡慕你能住新家
  happy: 太好了，我去帮你！
- feeling: sad
  posts: 找不到合适的房子
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你
- feeling: angry
  posts: 房东不退我押金
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 先看看合同怎么写的
- feeling: like
  posts: 我好喜欢我的新房间
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 布置得真漂亮，我也喜欢
- feeling: sad
  posts: 舍不得离开老房子
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你真是个重感情的人
- feeling: happy
  posts: 我终于买房了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，有自己的家啦！
- feeling: other
  posts: 在吗，聊聊天吧
  other: 在的，想聊什么？
  like: 我最喜欢和你聊天了
  happy: 在呀在呀，好开心！
- feeling: like
  posts: 谢谢大家的关心
  other: 照顾好自己就行
  like: 我们都很爱你
  happy: 你没事就太好了！
- feeling: sad
  posts: 我们分手了
  like: 心里一定很难受，抱抱你 | 你值得被好好对待，我陪着你 | 你这么好，值得被爱
  other: 想聊的话我在这里
  sad: 好心疼你，别哭了
  disgust: 那种人真让人讨厌
  angry: 他怎么能这样，太过分了
  happy: 开心点，下一个会更好
- feeling: like
  posts: 我好想你啊
  like: 好暖心，我也很喜欢你 | 我也喜欢你呀 | 我也好想你，爱你
- feeling: happy
  posts: 我有女朋友了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，太好了！
- feeling: angry
  posts: 男朋友又不回消息
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 他可能正在忙吧
- feeling: happy
  posts: 我们要结婚啦
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜恭喜，祝你们幸福！
- feeling: sad
  posts: 表白被拒绝了
  like: 心里一定很难受，抱抱你 | 你值得被好好对待，我陪着你 | 你很勇敢，我佩服你
- feeling: like
  posts: 他送了我一束花
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 好浪漫，他真爱你
- feeling: angry
  posts: 他居然一直在骗我
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 先把事情问清楚
- feeling: sad
  posts: 没有人记得我的生日
  like: 这种感觉不好受，我在这里陪你 | 你不是一个人，我陪着你 | 我记得，我最爱你了
- feeling: happy
  posts: 收到了好多生日礼物
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哇，太幸福了！
- feeling: happy
  posts: 祝你生日快乐
  other: 谢谢，你还记得啊
  like: 谢谢你，你真好
  happy: 谢谢，我太开心了！
- feeling: other
  posts: 送什么生日礼物好呢
  other: 送一本书怎么样？
  like: 你送什么我都喜欢
  happy: 送蛋糕吧，哈哈
- feeling: sad
  posts: 又老了一岁
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你还是那么好看
- feeling: like
  posts: 朋友给我做了生日蛋糕
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 你朋友真好，好羡慕
- feeling: other
  posts: 明天是妈妈的生日
  other: 记得给她打个电话
  like: 你真孝顺，真贴心
  happy: 祝阿姨生日快乐！
- feeling: angry
  posts: 生日蛋糕被送错了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 让店里重新送吧
- feeling: other
  posts: 来参加我的生日聚会吧
  other: 好的，几点开始？
  like: 你的生日我最想去了
  happy: 太好了，我一定去！
- feeling: happy
  posts: 今天发工资啦
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，快请我吃饭！
  other: 记得存一点钱
  like: 真羡慕你，好能干
  sad: 唉，我的还没发
  disgust: 就这点工资，真没意思
  angry: 我们还不发，气死我了！
- feeling: sad
  posts: 这个月又没钱了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 没钱我也喜欢你
  other: 以后记一下账吧
  sad: 唉，我也没钱了
  disgust: 没钱的日子真讨厌
  angry: 让你乱花钱，真气人！
  happy: 哈哈，马上就发工资啦
- feeling: angry
  posts: 公司又拖欠工资
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 去问问什么时候发
- feeling: happy
  posts: 老板给我涨工资了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，太好了！
- feeling: happy
  posts: 我居然中奖了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 哇，恭喜你，太棒了！
- feeling: disgust
  posts: 东西越来越贵了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 天天涨价，真讨厌
- feeling: angry
  posts: 我被骗了五百块钱
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 留好记录，快去报警
- feeling: happy
  posts: 年终奖发下来了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，可以庆祝了！
- feeling: other
  posts: 我决定开始存钱了
  other: 每个月打算存多少？
  like: 真有计划，佩服你
  happy: 哈哈，祝你早日发财
- feeling: sad
  posts: 面试又失败了
  like: 别灰心，我相信你下次会更好 | 一次挫折不算什么，我支持你 | 你很优秀，我相信你
- feeling: other
  posts: 明天要去面试了
  other: 好好准备，别紧张
  like: 你这么优秀，一定行
  happy: 太好了，等你的好消息！
- feeling: happy
  posts: 我升职了，好开心
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，快请客吧！
- feeling: sad
  posts: 我想辞职了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你怎么选我都支持你
- feeling: angry
  posts: 同事抢了我的功劳
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 找老板说清楚吧
- feeling: disgust
  posts: 又开了一天的会
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌开会了
- feeling: disgust
  posts: 明天又是星期一
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌星期一了
- feeling: like
  posts: 我的同事都特别好
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 真羡慕，我也喜欢他们
- feeling: angry
  posts: 这么热空调还坏了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 快找人来修吧
- feeling: like
  posts: 阳光晒着好舒服
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也喜欢晒太阳
- feeling: disgust
  posts: 夏天蚊子太多了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌蚊子了
- feeling: happy
  posts: 天气终于凉快了
  happy: 真好，很适合出去走走！ | 天气好，心情也跟着好！ | 太好了，终于不热了！
- feeling: disgust
  posts: 外面的空气太差了
  other: 这种天气，出门要照顾好自己 | 这天气还是待在屋里舒服 | 出门记得戴口罩
- feeling: like
  posts: 今晚的月亮真美
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 真美，好想和你一起看
- feeling: sad
  posts: 我被太阳晒黑了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 晒黑了也很好看
- feeling: happy
  posts: 外面下雪啦
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，去堆雪人吧！
  other: 路上滑，小心一点
  like: 好美啊，我最喜欢雪了
  sad: 可惜我这里不下雪
  disgust: 雪化了好脏，真讨厌
  angry: 下雪又堵车，气死我了！
- feeling: other
  posts: 明天要降温了
  other: 记得穿厚一点
  like: 你真贴心，谢谢提醒
- feeling: angry
  posts: 家里的暖气一点不热
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 打电话找人看看吧
- feeling: happy
  posts: 我堆了一个雪人
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，太好玩了！
- feeling: disgust
  posts: 外面的风太大了
  other: 这种天气，出门要照顾好自己 | 这天气还是待在屋里舒服 | 没事就别出门了
- feeling: like
  posts: 冬天的被窝最舒服
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也最喜欢被窝了
- feeling: happy
  posts: 春天终于来了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，去看花吧！
- feeling: sad
  posts: 路太滑，我摔了一跤
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生 | 抱抱你，我来扶你
- feeling: like
  posts: 这里的风景太美了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 真美，我好喜欢这里
- feeling: angry
  posts: 飞机又晚点了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 问问几点能起飞
- feeling: sad
  posts: 没有买到火车票
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好难过，我也没买到
- feeling: happy
  posts: 我第一次看到大海
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太棒了，一定很开心吧
- feeling: disgust
  posts: 酒店的房间太脏了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太恶心了，别住了
- feeling: other
  posts: 你最想去哪里旅游
  other: 还没想好，你呢？
  like: 我最喜欢去海边
  happy: 去哪里我都开心！
- feeling: sad
  posts: 我的行李丢了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好可怜，这可怎么办
- feeling: happy
  posts: 这次旅行玩得很开心
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，下次一起去！
- feeling: happy
  posts: 我今天跑了五公里
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太棒了，运动真开心！
  other: 跑了多长时间？
  like: 你太厉害了，真佩服
  sad: 唉，我一公里都跑不动
  disgust: 我最讨厌跑步了
  angry: 跑步不叫我，真气人！
- feeling: other
  posts: 明天一起去跑步吧
  other: 可以，几点出发？
  like: 我最喜欢和你跑步了
  happy: 好呀，太开心了！
- feeling: sad
  posts: 运动完全身都疼
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生 | 你能坚持，真了不起
- feeling: sad
  posts: 打球把脚扭伤了
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生
- feeling: happy
  posts: 我学会游泳了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 太好了，一起去游泳！
- feeling: like
  posts: 我很喜欢打篮球
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也喜欢，你打得真好
- feeling: happy
  posts: 终于爬到山顶了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太棒了，快拍张照片！
- feeling: disgust
  posts: 我一点都不想运动
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我也最讨厌运动了
- feeling: like
  posts: 你打球的样子真帅
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，听了真开心
- feeling: sad
  posts: 我又长胖了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 胖一点也很可爱
  other: 少吃一点，多运动
  sad: 唉，我也胖了，好难过
  disgust: 我最讨厌长肉了
  angry: 让你吃夜宵，真气人！
  happy: 哈哈，说明吃得好
- feeling: happy
  posts: 我瘦了五斤
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 恭喜你，太棒了！
  other: 你是怎么瘦的？
  like: 你真有毅力，好佩服
  sad: 唉，我一斤都没瘦
  angry: 我怎么不瘦，气死我了！
- feeling: other
  posts: 我决定开始减肥了
  other: 慢慢来，别饿着
  like: 你现在就很好看
  happy: 哈哈，我们一起加油！
- feeling: angry
  posts: 有人笑话我太胖
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 别理他，健康就好
- feeling: sad
  posts: 去年的裤子穿不上了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你
- feeling: disgust
  posts: 天天吃青菜，吃腻了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 一点味道都没有，真难吃
- feeling: other
  posts: 半夜好想吃夜宵
  other: 喝杯牛奶就睡吧
  like: 我也最喜欢夜宵了
  happy: 哈哈，一起去吃吧
- feeling: like
  posts: 你的身材真好
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，听了真开心
- feeling: angry
  posts: 减了一个月还重了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 换个方法试试吧
- feeling: happy
  posts: 我买了新手机
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，换新手机真开心
  other: 用起来怎么样？
  like: 真好看，好羡慕你
  sad: 唉，我还在用旧的
  angry: 又乱花钱，气死我了！
- feeling: angry
  posts: 家里又断网了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 重启一下试试吧
- feeling: disgust
  posts: 网速太慢了，真烦
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 卡来卡去，真受不了
- feeling: other
  posts: 我的手机快没电了
  other: 快去充电吧
- feeling: disgust
  posts: 天天接到广告电话
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌广告了
- feeling: happy
  posts: 丢的手机找到了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，终于放心了！
- feeling: like
  posts: 这台电脑真好用
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也很喜欢这台电脑
- feeling: happy
  posts: 我的快递到了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，拆快递真开心
  other: 你买了什么东西？
  like: 我最喜欢拆快递了
  sad: 唉，我的还没到
  disgust: 家里全是箱子，真讨厌
  angry: 又乱买东西，真气人！
- feeling: angry
  posts: 快递怎么还没到
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 查一下到哪里了
- feeling: angry
  posts: 外卖迟到了一个小时
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 打电话问一下吧
  like: 你真有耐心，好佩服
  sad: 好可怜，饿坏了吧
  disgust: 饭都凉了，真难吃
  angry: 太慢了，气死我了！
  happy: 哈哈，还好我自己做饭
- feeling: sad
  posts: 我的快递被弄丢了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 等了那么久，好可惜
- feeling: disgust
  posts: 外卖里有一只虫子
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太恶心了，我想吐
- feeling: other
  posts: 今晚点外卖吧
  other: 可以，你想吃什么？
  like: 我更喜欢你做的饭
  happy: 好呀，不用洗碗啦！
- feeling: like
  posts: 送外卖的小哥人真好
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 真温暖，我喜欢这种人
- feeling: angry
  posts: 收到的东西是坏的
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 联系商家换一个吧
- feeling: other
  posts: 帮我拿一下快递吧
  other: 好的，放在哪里了？
  like: 好呀，我最喜欢帮你了
- feeling: happy
  posts: 外卖多送了一个鸡腿
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，你赚到了！
- feeling: happy
  posts: 我学会做饭了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 太好了，我要去吃！
  other: 你会做什么菜？
  like: 你真能干，好佩服你
  sad: 唉，我只会煮泡面
  disgust: 我最讨厌油烟味了
  angry: 做饭不叫我吃，真气人！
- feeling: sad
  posts: 我把菜炒糊了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼
- feeling: like
  posts: 你做的菜真好吃
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，听了真开心
- feeling: other
  posts: 今天晚饭我来做
  other: 需要我帮忙吗？
  like: 你真好，我爱你
  happy: 太好了，有好吃的啦！
- feeling: sad
  posts: 切菜切到手了
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生 | 抱抱你，我来做吧
- feeling: happy
  posts: 第一次烤面包就成功了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太棒了，给我留一个！
- feeling: disgust
  posts: 做饭真是太麻烦了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我也最讨厌做饭了
- feeling: angry
  posts: 辛苦做的饭没人吃
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 放冰箱明天吃吧
- feeling: disgust
  posts: 厨房里有蟑螂
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太恶心了，受不了
- feeling: happy
  posts: 房间终于收拾干净了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，看着真舒服
- feeling: disgust
  posts: 我最讨厌洗碗了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 油乎乎的，真恶心
- feeling: angry
  posts: 家务全是我一个人做
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 跟家里人分一下工
  like: 你真能干，好佩服你
  sad: 太辛苦了，好心疼你
  disgust: 最讨厌不干活的人
  angry: 凭什么，太过分了！
  happy: 哈哈，那今天就放个假
- feeling: disgust
  posts: 垃圾好几天没倒了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 都臭了，真恶心
- feeling: other
  posts: 今天在家大扫除
  other: 需要我来帮忙吗？
  like: 你真勤快，真棒
  happy: 哈哈，干净了心情好
- feeling: sad
  posts: 还有一堆衣服没洗
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己
- feeling: angry
  posts: 刚拖的地又被踩脏了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 等会儿再拖一遍吧
- feeling: angry
  posts: 家里突然停电了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 问问什么时候来电
- feeling: like
  posts: 你家收拾得真漂亮
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，欢迎常来玩
- feeling: angry
  posts: 楼上太吵了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 上去跟他们说一下
  like: 你脾气真好，我佩服
  sad: 好可怜，都没法休息
  disgust: 这种邻居真讨厌
  angry: 太过分了，必须投诉！
  happy: 哈哈，还好我住顶楼
- feeling: angry
  posts: 邻居一大早就装修
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 找物业说一下吧
- feeling: disgust
  posts: 室友从来不打扫卫生
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太脏了，真恶心
- feeling: disgust
  posts: 有人在电梯里抽烟
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌烟味了
- feeling: disgust
  posts: 室友打呼噜太响了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 吵一晚上，真受不了
- feeling: angry
  posts: 有人把垃圾扔我门口
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 找物业查一下吧
- feeling: like
  posts: 我的室友对我特别好
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 真羡慕你有好室友
- feeling: angry
  posts: 我的车位又被占了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 打电话让他挪一下
- feeling: other
  posts: 隔壁搬来了新邻居
  other: 有空去打个招呼
  like: 我见过，人特别好
  happy: 太好了，这下热闹了
- feeling: sad
  posts: 作业太多，写不完了
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己 | 你这么认真，真棒
  other: 别着急，一点一点写
  sad: 唉，我也没写完
  disgust: 我最讨厌写作业了
  angry: 留这么多，太过分了！
  happy: 哈哈，我已经写完了
- feeling: happy
  posts: 作业终于写完了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，出去玩吧！
- feeling: sad
  posts: 明天就要开学了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 我很喜欢上学呀
  other: 东西都准备好了吗？
  sad: 好难过，我还没玩够
  disgust: 我最讨厌开学了
  angry: 假期这么短，太气人了！
  happy: 太好了，能见到同学啦
- feeling: disgust
  posts: 这节课太无聊了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，真没意思
- feeling: like
  posts: 我很喜欢我们的老师
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也喜欢，老师真好
- feeling: angry
  posts: 老师又拖堂了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 应该快讲完了
- feeling: happy
  posts: 我们今天毕业啦
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，毕业快乐！
- feeling: sad
  posts: 论文又要重新写
  like: 别灰心，我相信你下次会更好 | 一次挫折不算什么，我支持你
- feeling: other
  posts: 我在图书馆学习
  other: 学累了就休息一下
  like: 你真努力，好佩服你
  happy: 哈哈，我也来啦
- feeling: like
  posts: 这首歌真好听
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也超喜欢这首歌
  other: 这首歌叫什么名字？
  sad: 听得我好想哭
  disgust: 我都听腻了，真烦
  angry: 声音小点，吵死我了！
  happy: 哈哈，听着就开心
- feeling: happy
  posts: 我抢到演唱会的票了
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太棒了，玩得开心！
- feeling: other
  posts: 周末去唱歌吧
  other: 可以，还有谁去？
  like: 我最喜欢唱歌了
  happy: 好呀好呀，太开心了！
- feeling: disgust
  posts: 这首歌太难听了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，真受不了
- feeling: sad
  posts: 演唱会取消了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好失望，等了那么久
- feeling: like
  posts: 你唱歌真好听
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，听了真开心
- feeling: other
  posts: 我最近在学吉他
  other: 学了多长时间了？
  like: 好帅啊，真佩服你
  happy: 太好了，弹给我听听！
- feeling: sad
  posts: 听到老歌有点想哭
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你真是个温柔的人
- feeling: happy
  posts: 我会弹这首曲子了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太棒了，真为你高兴！
- feeling: disgust
  posts: 车上有人大声放音乐
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 这种人真让人讨厌
- feeling: like
  posts: 这本书写得真好
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也很喜欢这本书
  other: 这本书讲的是什么？
  sad: 可惜我没时间看
  disgust: 我觉得很无聊，不喜欢
  angry: 借了还不还我，真气人！
  happy: 哈哈，我看得好开心
- feeling: sad
  posts: 小说的结局太难过了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 虽然难过，我还是喜欢
- feeling: happy
  posts: 我买了好多新书
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，借我看看！
- feeling: disgust
  posts: 这本小说太无聊了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，写得真差劲
- feeling: angry
  posts: 借出去的书被弄坏了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 让他赔你一本吧
- feeling: happy
  posts: 终于把这本书看完了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太棒了，再看一本吧！
- feeling: like
  posts: 我喜欢这家书店
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也喜欢，特别安静
- feeling: angry
  posts: 作者又不更新了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 再等几天看看吧
- feeling: other
  posts: 给我推荐一本书吧
  other: 你想看什么类型的？
  like: 我最喜欢那本童话
  happy: 有本书超好笑，哈哈
- feeling: happy
  posts: 马上就要过年了
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太好了，可以回家啦！
- feeling: sad
  posts: 今年过年不能回家
  like: 这种感觉不好受，我在这里陪你 | 你不是一个人，我陪着你 | 抱抱你，我陪你过年
- feeling: happy
  posts: 我收到一个大红包
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哇，恭喜发财！
- feeling: happy
  posts: 中秋节快乐呀
  other: 你吃月饼了吗？
  like: 中秋快乐，好想你
  happy: 中秋快乐，真开心！
- feeling: disgust
  posts: 亲戚总是问我的工资
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌被问这个
- feeling: like
  posts: 今晚的烟花真漂亮
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 好美啊，我最喜欢烟花
- feeling: other
  posts: 你们过节吃什么
  other: 一般都是吃饺子
  like: 我最喜欢妈妈做的鱼
  happy: 好多好吃的，哈哈
- feeling: angry
  posts: 半夜还有人放鞭炮
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 把窗户关上吧
- feeling: happy
  posts: 我今天好开心啊
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，我也很开心！
- feeling: happy
  posts: 哈哈，笑死我了
  happy: 哈哈，你开心我就开心！ | 哈哈，笑一笑真好！ | 哈哈，我也笑得不行
- feeling: happy
  posts: 今天的运气太好了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，真为你高兴！
- feeling: like
  posts: 我觉得自己好幸福
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 你这么好，值得被爱
- feeling: happy
  posts: 我的愿望实现了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 恭喜你，太好了！
- feeling: like
  posts: 生活真是太美好了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也很热爱生活
- feeling: happy
  posts: 事情终于办成了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，庆祝一下吧！
- feeling: sad
  posts: 心情不好，想哭
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 抱抱你，我最爱你了
- feeling: sad
  posts: 我觉得好孤单
  like: 这种感觉不好受，我在这里陪你 | 你不是一个人，我陪着你 | 我喜欢陪着你呀
- feeling: sad
  posts: 今天真是太倒霉了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好可怜，真心疼你
- feeling: disgust
  posts: 好无聊，没事可做
  other: 出去走走，或者看部电影怎么样？ | 找朋友聊聊，或者试点新鲜事吧 | 找部电影看看吧
- feeling: sad
  posts: 我真的好累啊[泪]
  like: 辛苦了，好好休息一下吧 | 你已经很努力了，别太累着自己 | 抱抱你，亲爱的
- feeling: sad
  posts: 没有人理解我
  like: 这种感觉不好受，我在这里陪你 | 你不是一个人，我陪着你 | 我懂你，也支持你
- feeling: angry
  posts: 真是气死我了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 先冷静，发生什么了？
  like: 抱抱你，我一直支持你
  sad: 看你这样，我好难过
  disgust: 又是那个人吧，真讨厌
  angry: 谁惹你了，太过分了！
  happy: 别气啦，开心一点
- feeling: angry
  posts: 我现在非常生气
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 消消气，慢慢说
- feeling: disgust
  posts: 烦死了，真讨厌
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我也是，烦透了
- feeling: angry
  posts: 他这样做太过分了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 先问清楚原因吧
- feeling: angry
  posts: 你怎么不理我
  sad: 对不起，我还在学习 | 抱歉让你失望了，再给我一次机会吧 | 对不起，我心情不好
  other: 刚才在忙，没看到
  like: 怎么会，我最喜欢你了
  disgust: 你太烦人了，受不了
  angry: 明明是你先不理我！
  happy: 哈哈，我这不是来了
- feeling: disgust
  posts: 我最讨厌说谎的人
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我也是，真恶心
- feeling: angry
  posts: 凭什么都怪我
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 把事情解释清楚吧
- feeling: disgust
  posts: 那个人真让人恶心
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，我也讨厌他
- feeling: angry
  posts: 别烦我，走开
  sad: 对不起，我还在学习 | 抱歉让你失望了，再给我一次机会吧 | 你这样说，我好伤心
- feeling: disgust
  posts: 有人随地吐痰
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太恶心了，受不了
- feeling: like
  posts: 你今天真好看
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，我太开心了！
- feeling: happy
  posts: 我剪了新发型
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哈哈，看着真精神
- feeling: angry
  posts: 理发师把我头发剪坏了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 过几天就长出来了
- feeling: sad
  posts: 脸上又长痘了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 长痘也很可爱
- feeling: like
  posts: 这张照片拍得真好
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也很喜欢这一张
- feeling: like
  posts: 你是我见过最好的人
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，我太开心了！
- feeling: sad
  posts: 最近头发掉得好多
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你
- feeling: disgust
  posts: 这身衣服太难看了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，丑得受不了
- feeling: happy
  posts: 我们队赢了比赛
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 太棒了，恭喜你们！
  other: 比分是多少？
  like: 你们太厉害了，真佩服
  sad: 唉，我们队输了
  angry: 我们却输了，气死我了！
- feeling: sad
  posts: 比赛又输了
  like: 别灰心，我相信你下次会更好 | 一次挫折不算什么，我支持你 | 你们尽力了，真棒
- feeling: angry
  posts: 裁判太不公平了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 看看回放再说吧
- feeling: other
  posts: 今晚一起看球吗
  other: 可以，几点开始？
  like: 我最喜欢看球了
  happy: 好呀，太开心了！
- feeling: like
  posts: 这个球进得太漂亮了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 太帅了，我好喜欢他
- feeling: disgust
  posts: 这场球踢得真难看
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，真看不下去
- feeling: happy
  posts: 我拿到冠军啦
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜你，太棒了！
- feeling: sad
  posts: 我喜欢的球员受伤了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 他很坚强，我喜欢他
- feeling: other
  posts: 明天我要参加比赛
  other: 今晚早点睡，别紧张
  like: 你是最棒的，我支持你
  happy: 太好了，等你的好消息！
- feeling: angry
  posts: 看到一半电视坏了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 先用手机看吧
- feeling: like
  posts: 这个宝宝太可爱了
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 好可爱，真想抱抱
  other: 宝宝几个月了？
  sad: 唉，我好想我的孩子
  disgust: 小孩太吵了，受不了
  angry: 闹起来能把人气死！
  happy: 哈哈，看着就开心
- feeling: happy
  posts: 我家宝宝会走路了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，真为你高兴！
- feeling: angry
  posts: 孩子怎么说都不听
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 别着急，慢慢教
- feeling: happy
  posts: 我要当爸爸了
  happy: 恭喜你！真是个好消息！ | 恭喜恭喜，该好好庆祝一下！ | 恭喜恭喜，太好了！
- feeling: happy
  posts: 我养的花开了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，看着真开心
- feeling: sad
  posts: 我养的花枯死了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你
- feeling: like
  posts: 公园里的花真漂亮
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 好美啊，我好喜欢
- feeling: angry
  posts: 有人摘了我种的花
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 问问是谁摘的
- feeling: disgust
  posts: 叶子上全是虫子
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 太恶心了，受不了
- feeling: like
  posts: 这杯奶茶真好喝
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也最喜欢喝奶茶了
  other: 是什么口味的？
  sad: 可惜我在减肥
  disgust: 太甜了，真受不了
  angry: 居然不给我买，气死了！
  happy: 哈哈，喝奶茶真开心
- feeling: other
  posts: 要不要喝杯咖啡
  other: 可以，少放点糖
  like: 好呀，我最喜欢咖啡了
  happy: 好呀，太开心了！
- feeling: angry
  posts: 谁把我的零食吃了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 不是我，你再找找
- feeling: happy
  posts: 我请你吃冰淇淋
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，好开心！
- feeling: disgust
  posts: 这杯咖啡太难喝了
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 是啊，难喝得想吐
- feeling: sad
  posts: 刚买的奶茶洒了
  sad: 唉，真倒霉，希望能顺利解决 | 哎呀，这可真让人头疼 | 好可惜，一口都没喝
- feeling: sad
  posts: 昨晚喝多了，好难受
  like: 好好休息，希望你快点好起来 | 照顾好自己，不舒服要看医生
- feeling: like
  posts: 我超爱吃巧克力
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 我也超喜欢巧克力
- feeling: disgust
  posts: 聚餐总有人劝酒
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 我最讨厌劝酒了
- feeling: other
  posts: 你喜欢吃什么水果
  other: 一般的水果都可以
  like: 我最喜欢吃草莓了
  happy: 西瓜呀，吃着就开心
- feeling: angry
  posts: 健身房突然关门了
  other: 这确实让人恼火，跟我说说吧 | 换谁都会不高兴，先消消气 | 问问能不能退钱
- feeling: happy
  posts: 终于考完试了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，出去玩吧！
- feeling: disgust
  posts: 租的房子又小又脏
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 这么脏，真受不了
- feeling: like
  posts: 邻居送了我好多水果
  like: 听起来真不错，你最喜欢哪一点？ | 你真有眼光，再跟我说说吧 | 你的邻居真好，好羡慕
- feeling: disgust
  posts: 景区里全是人
  disgust: 听着就难受，真让人受不了 | 换了我也受不了 | 人挤人的，真讨厌
- feeling: happy
  posts: 明天要去约会了
  happy: 太好了，祝你玩得开心！ | 真棒，好好享受吧！ | 太好了，约会开心！
- feeling: other
  posts: 冰箱里没有菜了
  other: 等会儿去超市买吧
  happy: 哈哈，正好出去吃
- feeling: like
  posts: 你画的画真漂亮
  happy: 谢谢夸奖，听了真开心！ | 谢谢你，你让我开心一整天！ | 哈哈，谢谢夸奖！
- feeling: happy
  posts: 雨后看到彩虹了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 哇，今天运气真好！
- feeling: happy
  posts: 新的一天，加油😊
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 一起加油，开心每一天😊
- feeling: happy
  posts: 今天老师表扬我了
  happy: 太好了，真为你高兴！ | 真棒！快跟我说说吧 | 太好了，真为你高兴！
- feeling: sad
  posts: 孩子哭了一晚上
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 你真有耐心，好佩服
- feeling: sad
  posts: 我追的电视剧完结了
  like: 抱抱你，愿意跟我说说吗？ | 别难过，我一直陪着你 | 我好喜欢这个结局
