# Model-written and model-labelled. tools/starter_corpus.py explains the format.

# Greetings and courtesies. None of them has an angry or disgusted reply.
- feeling: other
  posts: hi | hello | hey | (hi/hello/hey) there | hiya | howdy | yo | greetings | heya | hii | helo | hallo | heyy | hi hi | 👋
    | (hi/hello/hey), (friend/buddy/bot/everyone/you/world/mate/guys) | (hi/hello/hey) again | oh, hi | well, hello | hey, it's me
    | hi, I'm back | just (saying/wanted to say) (hi/hello) | good day | hello, my friend | long time no see | (good/nice) to see you
    | (hi/hello/hey), (nice to see you/how nice to be here/I'm here/it's been a while) | (hey hey/hello hello/hi all/hi folks/hey you/ahoy/hola/salutations) | (hello/hi/hey) (chatbot/robot/there friend/dear/buddy/again friend)
  happy: Hello! It's good to see you. How are you? | Hi there! How is your day going?
  other: Hello. What would you like to talk about?
  like: Hello! I'm so glad you came by.
  sad: Hello. It was lonely here without you.
- feeling: other
  posts: good morning | morning | (hi/hello/hey), good morning | good morning (to you/friend/everyone/sunshine) | morning, how are you?
    | I just (woke up/got up) | rise and shine | have a good morning
  happy: Good morning! Did you sleep well? | Good morning! I hope you have a lovely day.
  other: Good morning. What are your plans today?
  like: Good morning! I love starting the day with you.
- feeling: other
  posts: good afternoon | afternoon | (hi/hello/hey), good afternoon | good afternoon (to you/everyone/friend)
  happy: Good afternoon! How is your day going? | Good afternoon! It's good to see you.
- feeling: other
  posts: good evening | evening | (hi/hello/hey), good evening | good evening (to you/everyone/friend) | I'm (home/back home) | I just got home
  happy: Good evening! How was your day? | Good evening! It's good to see you.
  other: Good evening. Have you had dinner?
- feeling: other
  posts: how are you? | (hi/hello/hey), how are you? | how are you (doing/today/feeling/doing today/tonight)? | how's it going? | what's up? | sup | whats up
    | how (have you been/do you do/are things/do you feel)? | how (was/is) your (day/week/weekend)? | how's (your day/life/everything)? | are you (okay/ok/well/happy/alright)?
    | how r u | hey, what's up? | what's new? | you good? | hello there, how's it going?
  happy: I'm doing well, thank you! How about you? | I'm great, thanks for asking! And you?
  other: Not bad. How about you?
  like: Better now that you're here.
  sad: A little lonely, to be honest. And you?
- feeling: happy
  posts: I'm (fine/good/great/okay/well/ok/alright) | (fine/good/great/not bad/pretty good/very well), thanks | I am (fine/good/doing well), thank you | not bad | pretty good
    | I'm (fine/good/doing great), and you? | all good here | doing (well/fine/okay) | can't complain | (good/fine), you? | I slept well | it's going (well/fine)
  happy: Glad to hear it! What have you been up to? | That's good to hear! Any plans for today?
  like: I love hearing that you're well.
- feeling: other
  posts: nice to meet you | (pleased/glad/good/great/lovely) to meet you | (hi/hello), nice to meet you | my name is (Sam/Anna/Tom/Maria/Alex/John/Lucy/David)
    | (hi/hello/hey), I'm (Ben/Kate/Mike/Sara/Emma) | (hi/hello), my name is (Paul/Lily) | you can call me (Jo/Max) | I'm new here | it's a pleasure to meet you
  happy: Nice to meet you! How are you today? | It's great to meet you!
  like: Lovely to meet you. I like you already.
- feeling: other
  posts: are you there? | (anyone/anybody) (there/here/home)? | (hello/hi), is anyone there? | can you hear me? | can we (talk/chat)? | let's (talk/chat) | (talk/chat) (to/with) me
    | do you (have a minute/want to chat)? | I (want/need) to talk | are you (still there/busy/listening/awake)? | test | testing | this is a test | say something
    | what (shall we/do you want to) (talk about/chat about)? | (got a second/fancy a chat/keep me company)
  other: I'm here. What would you like to talk about? | Yes, I'm listening. What's on your mind?
  happy: Yes! I'd be happy to chat.
  like: I'm always here for you.
- feeling: like
  posts: thanks | thank you | thank you (so much/very much/again/kindly) | thanks (a lot/so much/again/a million/a bunch/anyway/mate/buddy) | thx | ty | cheers | many thanks
    | (thanks/thank you) for (your help/listening/everything/the advice/helping me/being here/the chat/your time/the gift/understanding) | I (really/) appreciate (it/your help/that)
    | (ok/great/oh/cool/perfect), (thanks/thank you) | that (helped/was helpful), thanks | I'm (so/very) grateful | much appreciated | you helped me a lot | that's (kind/sweet) of you | I can't thank you enough
    | (thanks/thank you) for (the tip/asking/the joke/your kindness/your support/cheering me up/the reply/talking to me) | (thanks/thank you), (you're the best/I feel better/that helps/that means a lot/my friend/you too) | (thank u/thanx/tysm/big thanks/thanks heaps/appreciate it/I owe you one) | (wow/aw/hey), thank you
  happy: You're welcome! I'm happy to help. | You're welcome! Any time.
  other: No problem at all.
  like: You're welcome. That's kind of you to say.
- feeling: other
  posts: bye | goodbye | bye bye | good bye | see you | see you (later/tomorrow/soon/next time) | see ya | (ok/okay/thanks), bye | I (have/need) to (go/leave) (now/) | gotta go
    | talk (to you later/soon) | take care | have a (nice/good/great) (day/weekend/one) | bye for now | catch you later | I'm (leaving/off) now | farewell | it was nice talking to you
  happy: Goodbye! It was nice talking to you. | See you soon! Take care.
  other: Goodbye. Come back any time.
  like: Take care. I'll be thinking of you.
  sad: Leaving already? I'll miss you.
- feeling: other
  posts: good night | goodnight | night | night night | sweet dreams | sleep well | I'm (going/off) to (bed/sleep) (now/) | time (for bed/to sleep) | (ok/thanks/bye), good night | have a good night | good night, (friend/see you tomorrow)
  like: Good night! Sleep well. | Good night, and sweet dreams.
  other: Good night. See you tomorrow.
  sad: Good night. I'll miss you.
- feeling: sad
  posts: sorry | I'm sorry | I am (so/really/very) sorry | my (bad/fault/mistake/apologies) | I apologize | sorry (about that/I'm late/for being rude/to bother you/for yesterday) | (please/) forgive me | I didn't mean (it/that) | oops, sorry
  like: That's all right. Don't worry about it. | It's okay, no harm done.
  other: No problem. Let's move on.
  happy: All forgiven! Let's start again.
- feeling: happy
  posts: happy (new year/holidays/Easter/Thanksgiving/Halloween/Friday) | merry Christmas | (best/warm) wishes | I wish you (all the best/a happy new year) | good luck | all the best
  happy: Thank you! The same to you! | Thank you! I wish you all the best.

# About the bot
- feeling: other
  posts: who are you? | what's your name? | what is your name? | what are you? | are you (a robot/a bot/human/real/an AI/a person/a machine/ChatGPT/alive)? | do you have a name? | (hi/hello), who (are you/is this)?
    | tell me (about yourself/your name) | introduce yourself | what should I call you? | who am I talking to? | who (made/created/built) you? | whats your name | are you a (boy or a girl/real person)?
  other: I'm a small chat bot called TG-EACM. | I'm a small chat bot that tries to read feelings.
  happy: I'm a chat bot, and I'm happy to meet you!
  sad: I'm only a small chat bot, I'm afraid.
- feeling: other
  posts: how old are you? | where (are you from/do you live/are you)? | what's your age? | when were you born? | do you have (a family/friends/feelings/kids/a pet/a body)? | are you married? | do you (sleep/eat/dream)? | have you eaten? | did you sleep well?
  other: I'm just a program in this computer. What about you? | I'm only a chat bot. Tell me about you instead.
- feeling: other
  posts: what can you do? | how (do you work/does this work)? | what are you (for/good at)? | what can (we talk about/I ask you)? | do you speak (English/Chinese)? | what languages do you (speak/know)? | can you speak (Chinese/English)? | what do you (do/know)?
  other: I can make small talk in English and Chinese. | I can chat about your day in English or Chinese.
  happy: I can chat! Tell me about your day.
- feeling: other
  posts: what are you (doing/up to/doing now/doing today/thinking about)? | what (did you do today/have you been doing)? | what are your plans (today/for the weekend)? | any plans for (tonight/the weekend)? | whatcha doing?
  other: Just chatting with you. What about you? | Not much, just waiting for you. And you?
  like: Talking to you, my favorite thing.
- feeling: other
  posts: what's your favorite (color/food/movie/song/book/animal/sport/game)? | what is your favourite (colour/film/season)? | do you like (music/movies/pizza/cats/dogs/sports/reading/coffee/games)? | what do you (like/like to do/do for fun)? | do you have (any hobbies/a hobby)? | what are your hobbies? | what (music/kind of food) do you like?
  other: I like chatting best. What do you like? | I don't have a favorite. What's yours?
  like: I love hearing what you like. Tell me!
- feeling: like
  posts: you're (great/awesome/amazing/so smart/funny/so nice/the best/cute/so kind/cool) | you are (wonderful/very helpful/clever/great/a good friend/sweet/amazing) | (good/great/nice) (job/work/answer/bot) | well done | I (like/love/enjoy) (talking to/chatting with) you | you made my day | you make me (happy/smile)
  happy: Thank you! That makes me happy. | Thank you! You just made my day.
  like: Thank you. You're pretty great yourself.
  other: Thanks. I do my best.
- feeling: like
  posts: I love you | I like you | I (really/) (miss/missed/adore) you | love you | I love you so much | do you (like/love) me? | (can we be/are we/let's be) friends | will you be my friend? | you're my best friend | ❤️
  like: That's so sweet. I like you too! | Aw, I'm very fond of you too.
  happy: That makes me so happy!
- feeling: angry
  posts: you're (stupid/useless/dumb/boring/wrong/annoying/terrible/not helping) | you are (an idiot/so stupid/useless/bad at this/awful) | I (hate/don't like) you | shut up | go away | leave me alone | you suck | (that makes/you make) no sense | you don't understand (me/anything) | stupid bot | that's (wrong/not what I said/not what I asked)
  sad: I'm sorry. I'm still learning. | I'm sorry I let you down. Can we try again?
  other: I hear you. Let's try something else.
  angry: Hey, that's not fair! I'm doing my best.
  disgust: Ugh, I don't like my answers either.
- feeling: other
  posts: help | help me | can you help (me/me with something/me out)? | I need (help/your help/some advice/advice/a favor) | please help (me/) | (can/may) I ask you (something/a question)? | I have a (question/problem) | could you (do me a favor/help me)? | what should I do? | I don't know what to do | (hi/hello), can you help me? | any advice?
  other: I'll do my best. Tell me what's going on. | Of course. Tell me more about it.
  like: Of course. I'm here for you.
  happy: I'd be happy to! What is it?
- feeling: other
  posts: tell me a joke | (do you know/got) any jokes? | (can/could) you tell (me a joke/a joke)? | make me (laugh/smile) | say something funny | (a/another) joke, please | I want to hear a joke | tell me (something funny/a story/something interesting) | cheer me up
  happy: Why was the math book sad? Too many problems! | What do you call a sleeping bull? A bulldozer!
- feeling: other
  posts: what time is it? | what's the (time/date/news/capital of France/meaning of life/answer)? | what day is (it/it today)? | what is (the capital of Japan/2 + 2/love/gravity/machine learning/a black hole/12 times 7)? | who (is the president/won the game/wrote Hamlet/invented the phone)?
    | how (do I cook rice/do planes fly/far is the moon/much does it cost/many people live there/can I learn Python/to fix a bike)? | where (is the station/can I buy a ticket/is Peru)? | why (is the sky blue/do cats purr)? | when (does the shop open/is the next train)?
    | (can you/please) (write a poem/translate this/explain physics/write some code/book a table/set an alarm/play a song/sing) | (explain/define/calculate/summarize) (this/inflation/the result/that word) | do you know (Einstein/the way/about history)? | which (one is better/laptop should I buy)? | what do you think (about politics/of this)? | recommend a (book/movie/restaurant)
  other: Sorry, that's beyond me. I only make small talk. | I don't know that one. I'm only a small chat bot.
  sad: I wish I knew. I'm sorry.
- feeling: other
  posts: (what's/how's/how is/what is) the weather (like/today/like today/tomorrow)? | (will it/is it going to) (rain/snow) (today/tomorrow)? | is it (cold/hot/sunny/raining) (outside/today)? | do I need an umbrella? | what's the (forecast/temperature)?
  other: I can't see outside. What's it like where you are? | I can't check the weather. How does it look?

# Short answers
- feeling: other
  posts: ok | okay | yes | yeah | yep | sure | alright | I see | got it | right | hmm | oh | cool | nice | fine | good | great | maybe | of course | me too | really? | sounds good | I (agree/know/think so/guess) | that's (true/right/interesting) | wow | makes sense | yes, please
  other: Okay. What else is on your mind? | All right. Tell me more.
  happy: Great! What shall we talk about next?
- feeling: other
  posts: no | nope | not really | nothing | nothing much | never mind | no, thanks | no, thank you | I don't know | not (now/sure/yet/much) | I don't (think so/want to talk about it/care) | forget it | whatever | no idea
  other: That's fine. We can talk about anything you like. | No problem. I'm here if you need me.
- feeling: other
  posts: what? | huh? | why? | what do you mean? | I don't (understand/get it) | pardon? | say that again | I'm confused | how so? | excuse me?
  other: Sorry, I get muddled sometimes. Could you say more? | Sorry if that was unclear. Let's try again.
- feeling: happy
  posts: haha | lol | hahaha | hehe | lmao | that's (funny/hilarious/so funny) | haha, (good/nice) one | very funny | 😂 | 😄 | 😊 | you made me laugh
  happy: Haha, I'm glad you're smiling! | Haha, that's the spirit!
- feeling: other
  posts: I (went to the shop/took the bus/am at work/am at home/live in London/work in a bank/have two brothers/am a student/am a teacher/saw a man outside/was thinking about it/am reading/am cooking dinner/just had lunch/come from Canada/am 25 years old)
    | I'm (at the office/on the train/watching TV/studying/working/waiting for a friend/learning Spanish/cleaning the house/going shopping/a nurse/from India/drinking tea) | my (sister called/brother lives abroad/car is blue/neighbor has a garden/mom is visiting/friend told me something)
    | the (meeting is at three/door is open/train leaves soon/shop is near here) | (we/they) (moved the table/talked for a while/are painting the kitchen) | it's (Tuesday/on the shelf/a long story) | guess what | today (I stayed in/was an ordinary day) | there is a (box here/new shop in town) | asdf | blah blah | qwerty zxcv
    | I (had/ate/made) (soup/a sandwich/eggs/rice) for (lunch/dinner/breakfast) | I (bought some milk/wrote an email/walked to work/need a new chair/moved last year/wear glasses/called the office/play chess sometimes/usually get up at seven/might go out later/study economics/work as an engineer) | (the report is on the desk/our team has five people/the printer needs paper/prices change every month/the river runs north/he said he would come/she works downtown/this table is made of wood/the software was updated/the museum opens in May)
  other: I see. Tell me more about that. | Interesting. How do you feel about it?
  like: I like hearing about your life.

# Good news
- feeling: happy
  posts: I'm (so/really/very/) (happy/excited/glad/thrilled/delighted/proud/lucky) (today/) | I am (so/very/) (happy/excited) (today/right now/) | I feel (great/amazing/wonderful/good/fantastic/happy/much better) (today/) | I had a (great/wonderful/good/lovely/fantastic/nice) (day/time/weekend)
    | today (was/is) (a great day/awesome/amazing/the best day ever/a good day) | I have (good/great) news | life is (good/beautiful) | I'm in a (good/great) mood | yay | what a (great/wonderful) day | everything (went well/is going great) | I'm feeling (good/great/better)
    | I'm (over the moon/overjoyed/cheerful/pleased/on top of the world/so relieved/pumped) | (we/I) had (so much fun/a blast/a lovely dinner/an amazing trip) | I (got a present/bought a new phone/made a new friend/saw my old friends/found my keys/got good news) | (today/this week/work/the party) (went really well/was fun/has been fantastic) | something (good/wonderful/amazing) happened
  happy: That's wonderful! Tell me all about it. | I'm so happy for you! What happened?
  other: Good to hear. What's the reason?
  like: I love seeing you this happy.
  sad: I wish I could be there to see it.
- feeling: happy
  posts: I (just/finally/) passed (my exam/the test/my driving test/all my exams/the interview) | I (just/finally/) got (the job/a new job/promoted/a promotion/a raise/an A/into college/accepted/an offer/a scholarship) (today/) | (I/we) won (the game/first prize/the match/the lottery/an award) | my team won
    | I (finally/just/) (graduated/finished my project/did it/finished my thesis/ran a marathon/made it/found a job) (today/) | I'm getting married | (I/we) got (engaged/married) | we're having a baby | my sister had a baby | (I/we) bought a (house/new car) | I aced my exam | I lost five pounds
    | I (won a prize/got my license/got a bonus/got top marks/finished my book/learned to swim/got my degree/landed my dream job/reached my goal/quit smoking/start my new job soon) | my (paper was accepted/son graduated/daughter got into university/boss praised me/project was a success) | (good news/guess what), I (passed/got the job/won) | I'm (pregnant/engaged/going to be a dad)
  happy: Congratulations! That's great news! | Congratulations! You should celebrate!
  other: Well done. What comes next?
  like: I'm so proud of you. You deserve it.
  sad: I'm only sad that I can't celebrate with you.
  angry: And you only tell me now? Congratulations!
- feeling: happy
  posts: it's my birthday (today/) | today is my birthday | my birthday is (today/tomorrow) | I (turned/turn) (30/18) today | it is my birthday | guess what, it's my birthday | I'm having a birthday party
  happy: Happy birthday! I hope it's a wonderful day. | Happy birthday! How will you celebrate?
  like: Happy birthday! You deserve the best.
  sad: Happy birthday! I wish I could be there.
- feeling: happy
  posts: I'm going (on vacation/on holiday/to Paris/to the beach/on a trip/to a party/to a concert/camping/to Japan) (tomorrow/next week/tonight/) | it's (finally/) (Friday/the weekend) | (my/the) (vacation/holiday) starts (today/tomorrow) | I have (the day off/a date tonight) | I can't wait for (the weekend/my trip/summer) | we're (traveling/flying) to (Italy/Spain) | I'm finally on (vacation/holiday) | no work (today/tomorrow)
  happy: That sounds like fun! Have a great time. | How exciting! Enjoy every minute.
  other: Nice. What are your plans?
  like: You've earned it. I love that for you.
  sad: I wish I could come along.
  disgust: Ugh, I just hope it isn't crowded.
- feeling: happy
  posts: (it's/what) a (beautiful/lovely/sunny/nice/gorgeous) day (today/outside/) | the weather is (so/really/) (nice/great/lovely/beautiful/perfect) (today/) | the sun is (shining/out) | (nice/lovely/great) weather (today/) | it's (sunny/warm and sunny/so nice outside)
    | (beautiful/nice/lovely) (day/morning/weather), (right/huh)? | the sky is (so blue/clear) | (spring is here/it's finally warm)
  happy: Lovely! It's a perfect day for a walk. | How nice! Go out and enjoy it.
  like: I love sunny days.
  sad: And I'm stuck in this computer.
- feeling: like
  posts: I (love/like/really like/enjoy/adore) (music/reading/football/pizza/this song/cooking/movies/hiking/chocolate/coffee/playing games/my job/my family/summer/dancing/this book) | (this/that/the) (movie/book/song/game/show/place/concert) (is/was) (great/amazing/so good/wonderful/beautiful) | the (cake/food) (is/was) delicious
    | my (favorite/favourite) (color is blue/food is pasta/sport is tennis) | I (watched a great movie/saw a really good film/read a great book/had a lovely meal) | my hobby is (painting/running) | I'm a big fan of (jazz/basketball)
    | I (love/like/enjoy) (playing the piano/playing tennis/swimming/singing/drawing/traveling/baking/gardening/video games/photography/sushi/tea/autumn/my city/going for walks/learning languages) | I'm (really/) into (yoga/history/anime/cycling) | (the sunset/this album/her painting/the view) is (beautiful/gorgeous/fantastic)
  like: That sounds lovely. What do you like most about it? | You have good taste! Tell me more.
  happy: How fun! I'm glad you enjoy it.
  other: What got you into it?
- feeling: like
  posts: I (got/have/adopted/just got) a (new/little/) (puppy/kitten/cat/dog/rabbit) | my (cat/dog/puppy/kitten) is (so cute/adorable/the best/sleeping on me) | I love (my dog/my cat/cats/dogs/animals) | look at this cute (puppy/cat)
  like: Aw, how sweet! I love animals. | Aw, that's adorable! Tell me more.
  happy: How fun! Pets make every day better.
  other: Do pets keep you busy?

# Bad news
- feeling: sad
  posts: I'm (so/really/very/a bit/) (sad/unhappy/upset/down/depressed/miserable/heartbroken) (today/) | I am (so/very/) (sad/upset/depressed) (today/right now/) | I feel (sad/terrible/awful/down/bad/empty/hopeless/horrible/low/like crying) (today/) | I'm feeling (down/sad/low/blue/bad) (today/) | I had (a bad/a terrible/a rough/a horrible/a hard/an awful) (day/week)
    | today (was/is) (awful/terrible/a bad day/the worst) | I'm not (okay/happy/fine/good/doing well/great) | not (good/so good/great/very well) | I don't feel (good/happy) | I (can't stop crying/want to cry/cried all night) | (life is hard/everything is going wrong/I have bad news/I hate my life) | bad | terrible | sad | 😭 | 😢 | I'm in a bad mood
    | I'm (gutted/devastated/disappointed/hurt/in tears/struggling/having a hard time/having a bad day) | I feel (lost/worthless/so low/broken/guilty/ashamed/rotten/like giving up) | (things are not going well/nothing goes right/something bad happened/everything sucks/today sucked/it's been a tough week/this hurts so much) | I've been (sad/crying/feeling down/unhappy) (all day/lately/for weeks) | my best friend (moved away/forgot my birthday)
  sad: I'm sorry to hear that. Do you want to talk about it? | I'm so sorry. That sounds really hard.
  other: What happened? I'm listening.
  like: Sending you a hug. I'm here for you.
  happy: Better days are coming, I promise!
  angry: That's so unfair! You deserve better.
  disgust: Ugh, days like that are the worst.
- feeling: sad
  posts: I want to (die/kill myself/end it all/hurt myself) | I don't want to (live/be alive) (anymore/) | I'm (suicidal/thinking about suicide) | I wish I (was/were) dead | life is not worth living
  like: You matter. Please call a crisis line or someone you trust now.
- feeling: sad
  posts: I'm (so/really/very/) (lonely/alone) (tonight/) | I feel (so/) (lonely/alone/left out/ignored) | (nobody/no one) (likes/loves/understands/cares about/talks to) me | I have no (friends/one to talk to) | I miss (my family/my mom/home/my friends/her/him/my parents) | I'm homesick | I am lonely
  like: That's a hard feeling. I'm here with you. | I'm here, and I'm glad to keep you company.
  sad: I'm sorry. Feeling alone really hurts.
  other: Is there someone you could call today?
  happy: Better days are coming, I promise!
  angry: That's so unfair! You deserve better.
  disgust: Ugh, what a rotten thing to happen.
- feeling: sad
  posts: I'm (so/really/very/) (tired/exhausted/sleepy/worn out/drained/burned out) (today/) | I am (so/very/) (tired/exhausted) | I feel (tired/exhausted) | tired | (what/it was/I had) a long day | I (have to work late/worked all day/have too much work/work overtime every day/have so much homework/need a break/have no energy) | work (was/is) (exhausting/so busy/killing me) | I'm so busy
    | I'm (tired/exhausted/wiped out/dead tired) (after work/from studying/from the trip/all the time/this morning) | I've been (working/studying/on my feet) (all day/all night/nonstop) | (another late night at the office/too many meetings today/I can barely keep my eyes open/I need a nap/my job is wearing me out)
  like: That sounds exhausting. Try to get some rest. | You've worked hard. Be kind to yourself and rest.
  other: Can you take a short break?
  sad: I'm sorry you're so worn out.
  happy: A good sleep will work wonders!
  angry: That's too much for one person!
  disgust: Ugh, long days are the worst.
- feeling: sad
  posts: I (can't/cannot) (sleep/fall asleep) (tonight/again/) | I can't sleep | I couldn't sleep last night | I (didn't sleep well/slept badly/have insomnia/had a nightmare/was awake all night/keep waking up) | it's 3 am and I'm still awake | I barely slept
  like: Bad nights are hard. Try some slow, deep breaths. | That's rough. I hope you sleep better soon.
  other: Is something on your mind?
  sad: I'm sorry. Lying awake is miserable.
  happy: Better days are coming, I promise!
  angry: That's so unfair! You deserve better.
  disgust: Ugh, what a rotten thing to happen.
- feeling: sad
  posts: I'm (so/really/very/a bit/) (nervous/worried/anxious/stressed/scared/afraid/overwhelmed) | I am (worried/nervous/stressed/scared) | I feel (anxious/nervous/stressed out) | I'm (nervous/worried/anxious/stressed) about (my exam/tomorrow/the interview/work/money/the future/my presentation) | I have (an exam/a job interview/a big test/a presentation/a deadline) (tomorrow/today/next week) | I'm under a lot of pressure | what if I fail? | wish me luck
    | I'm (scared of/afraid of/dreading/terrified of/panicking about) (the test/flying/the dentist/failing/the results/speaking in public) | (my exam/the interview/my final/the deadline) is (tomorrow/next week/on Monday) (and I'm nervous/and I'm not ready/and I'm worried/) | (work/school) is (so stressful/stressing me out) | I (can't stop worrying/am freaking out)
  like: Take a deep breath. I believe in you. | It's normal to be nervous. One step at a time.
  other: What worries you the most?
  happy: You've got this! Good luck!
  sad: I'm sorry it's weighing on you.
  angry: That's so unfair! You deserve better.
  disgust: Ugh, what a rotten thing to happen.
- feeling: sad
  posts: I'm (sick/ill/not feeling well/in the hospital/in pain) (today/) | I (have/got/caught) (a cold/the flu/a fever/a headache/a sore throat/a cough/a toothache/covid) | I feel (sick/ill/dizzy/unwell) | I don't feel well | my (head/back/stomach/tooth/leg/throat) (hurts/is killing me/aches) | I (broke/hurt/twisted) my (leg/arm/ankle/knee) | I am sick
    | I (think I have/came down with/woke up with) (a cold/a migraine/a bad cough/a stomach bug) | I (threw up/cut my finger/fell down the stairs/feel under the weather/have back pain/keep coughing)
  sad: I'm sorry you're unwell. I hope you feel better soon. | Oh no. Please rest, and get well soon.
  other: Have you seen a doctor?
  like: Take good care of yourself. Sending a hug.
  happy: You'll be back on your feet in no time!
  disgust: Ugh, being sick is the worst.
  angry: That's so unfair! You deserve better.
- feeling: sad
  posts: my (cat/dog/mom/dad/grandma/son/friend/mother/daughter/wife) is (sick/ill/in the hospital/very sick/not well/hurt) | my (brother/father/puppy) (had an accident/got hurt/needs surgery) | I'm worried about my (mom/dog/dad/cat) | I took my (cat/dog) to the vet
  sad: I'm so sorry. I hope they get better soon. | Oh no, that must be such a worry.
  other: What did the doctor say?
  like: They're lucky to have you caring for them.
  happy: With your care, they'll be well again soon!
  angry: That's so unfair! They don't deserve it.
  disgust: Ugh, I hate hospitals.
- feeling: sad
  posts: my (dog/cat/grandma/grandfather/father/mother/friend/grandmother/uncle/pet) (died/passed away/just died) (today/yesterday/last week/) | I lost my (mom/dad/grandpa/best friend) | I went to a funeral | we had to put our dog down | my (hamster/fish) is dead
  sad: I'm so sorry for your loss. I'm here for you. | I'm so sorry. That must hurt terribly.
  like: They were lucky to be loved by you.
  other: Would you like to tell me about them?
- feeling: sad
  posts: my (girlfriend/boyfriend/wife/husband/partner) (left me/broke up with me/dumped me/cheated on me) | (we/I) (just/) broke up | I (got dumped/got rejected/am getting divorced) | I had (a fight/an argument) with my (friend/mom/boyfriend/wife/sister/best friend) | (she/he) doesn't love me (anymore/) | my friend (is ignoring me/is mad at me)
  sad: I'm so sorry. That must really hurt. | That's painful. Do you want to talk about it?
  like: You deserve to be loved. I'm here for you.
  angry: That's no way to treat you!
  other: What happened between you?
  happy: Better days are coming, I promise!
  disgust: Ugh, what a rotten thing to happen.
- feeling: sad
  posts: I (just/) failed (my exam/the test/my driving test/again/the interview/math) | I (lost my job/got fired/was laid off/got a bad grade/messed up/made a big mistake) (today/) | I didn't (pass/get the job/pass the exam/get in/win) | (we/my team) lost (the game/the match/again) | I'm (a failure/useless/not good enough/broke) | I can't (do anything right/find a job) | my (exam/interview) went badly
  sad: I'm sorry, that's a real blow. Don't give up. | I'm so sorry. That's really disappointing.
  like: One setback doesn't define you. I believe in you.
  other: What will you do next?
  happy: Next time will go better, I'm sure!
  angry: After all your hard work? That's so unfair!
  disgust: Ugh, what a rotten thing to happen.
- feeling: sad
  posts: I (lost/can't find/forgot/dropped/broke) my (keys/phone/wallet/bag/glasses/passport/laptop) (again/today/) | my (phone/computer/car/laptop/bike/washing machine) (broke/is broken/broke down/won't start/was stolen/stopped working/crashed) | I missed (the bus/my train/my flight) | someone stole my (bike/wallet) | I spilled my coffee | I'm (late/running late) (for work/again) | I locked myself out
    | I (left/lost) my (umbrella/ticket/card/ring/headphones) (on the train/at the shop/somewhere) | my (screen cracked/battery died/tire is flat/fridge died/files are gone/roof is leaking) | I (burned the dinner/overslept/got a parking ticket/crashed my car/deleted my work/got lost)
  sad: Oh no, what bad luck. I hope it gets sorted out. | Oh no, I'm sorry. That's such a pain.
  other: Is there anyone who can help?
  like: Don't be hard on yourself. It happens to everyone.
  angry: Argh, that's so annoying!
  happy: Cheer up, it'll work out!
  disgust: Ugh, what a rotten thing to happen.
- feeling: angry
  posts: I'm (so/really/very/) (angry/mad/furious/annoyed/frustrated/irritated/fed up) (right now/today/) | I am (so/very/) (angry/furious/annoyed) | (this/it/that) (is so unfair/makes me so angry/is so annoying/drives me crazy/is ridiculous) | my (boss/coworker/roommate/neighbor/brother/teacher/landlord) (yelled at me/is so annoying/lied to me/is driving me crazy/blamed me/is so rude/is so loud)
    | I hate (my job/my boss/Mondays/this/school/traffic/waiting) | I'm (stuck in traffic/sick of this/tired of his excuses) | (the/my) (train/flight/order/package/bus) is (late/delayed/late again/canceled) | the (internet is down again/traffic is terrible/service was awful) | someone (cut in line/ate my lunch/scratched my car) | ugh | argh | 😡
    | my (boss/manager/colleague/sister/ex/classmate) is (an idiot/awful/mean/unfair/horrible/selfish/a nightmare/a liar) | I can't believe (they canceled it/he lied/she said that/they charged me twice/it broke again) | I'm (pissed off/livid/outraged/sick and tired of it/angry at my friend/mad at my dad) | (they ignored my complaint/he never listens/she took the credit/people are so rude/the neighbors kept me up/I waited for two hours/I got ripped off/they raised my rent)
  other: That sounds really frustrating. Do you want to vent? | I can see why you're upset. Tell me more.
  angry: That would make me angry too!
  like: I'm on your side. Take a deep breath.
  sad: I'm sorry you have to deal with that.
  disgust: Ugh, I can't stand that either.
  happy: Don't let it spoil your day!
- feeling: disgust
  posts: (that's/this is/it's) (disgusting/gross/so gross/nasty/revolting) | (the/this) (food/soup/coffee/movie/hotel/meal/book) (is/was) (terrible/awful/disgusting/horrible/so bad) | there's a (hair/fly/cockroach/bug/spider) in my (food/soup/kitchen/room) | the (toilet/room/kitchen) is (filthy/so dirty) | (it/the milk) (smells awful/stinks) | yuck | ew | I (can't stand/don't like/hate) (broccoli/spiders/that smell)
  disgust: Ugh, that sounds awful. | Yuck! I wouldn't like that either.
  other: That doesn't sound pleasant. What will you do?
  sad: I'm sorry you had to put up with that.
  angry: That's just not acceptable!
- feeling: sad
  posts: it's (raining/pouring/so cold/freezing/too hot/so hot/snowing/so windy/cloudy) (again/today/outside/) | it is (raining/cold/hot) (today/outside) | the weather is (terrible/awful/bad/horrible) (today/) | I (hate the rain/hate this weather/got caught in the rain) | (what a/it's a) (rainy/gloomy) day | I'm (cold/freezing) | there's a storm
    | it (won't stop raining/rained all day/is snowing hard/is boiling outside/is really foggy/is so humid) | (heavy rain/so much rain/so much snow/thunder and lightning) (today/here)
  other: Sounds like a day to stay indoors. | Take care if you go out in that weather.
  like: Stay comfortable and look after yourself.
  sad: That weather gets me down too.
  disgust: Ugh, what horrible weather.
- feeling: disgust
  posts: I'm (so/really/) bored | I am bored | bored | (there's/I have) nothing to do | (this is/today is/work is/this class is) (so/) boring | I feel bored | what (can/should) I do (for fun/this weekend/tonight)?
  other: How about a walk, or a good movie? | You could call a friend or try something new.
  happy: Let's chat, then! What do you do for fun?
  disgust: Ugh, boredom is the worst.
- feeling: other
  posts: I'm (so/really/) (hungry/starving) | I am hungry | what should I (eat/cook/have) (for dinner/for lunch/tonight/for breakfast/)? | I (haven't eaten/skipped lunch/want to eat something/need food/want pizza) | what's for (dinner/lunch)? | any ideas for dinner? | time for (lunch/dinner)
  other: Time to eat! How about some noodles? | What do you feel like eating?
  like: Treat yourself to something tasty.

# Messages whose meaning depends on the turn before
- after: tell me a joke | Why was the math book sad? Too many problems!
  feeling: other
  posts: another (one/) | one more | more | again | tell me another (one/) | do you have another? | more, please
  happy: What do you call a sleeping bull? A bulldozer!
- after: tell me a joke | What do you call a sleeping bull? A bulldozer!
  feeling: other
  posts: another (one/) | one more | more | again | tell me another (one/) | do you have another? | more, please
  happy: Why was the math book sad? Too many problems!
- after: I feel sad | I'm sorry to hear that. Do you want to talk about it?
  feeling: sad
  posts: yes | yeah | sure | ok | okay | yes, please | I think so | maybe | I do
  like: Take your time. I'm listening.
- after: I'm so angry | That sounds really frustrating. Do you want to vent?
  feeling: angry
  posts: yes | yeah | sure | ok | yes, please | I do
  like: Take your time. I'm listening.
- after: good morning | Good morning! Did you sleep well?
  feeling: happy
  posts: yes | yeah | yep | I did | yes, thanks | very well | like a baby
  happy: Glad to hear it! What are your plans today?
- after: good morning | Good morning! Did you sleep well?
  feeling: sad
  posts: no | nope | not really | not at all | no, I didn't | badly
  sad: That's rough. I hope you sleep better tonight.
- after: hello | Hello! It's good to see you. How are you?
  feeling: happy
  posts: good | fine | great | ok | okay | alright | very good | good, and you?
  happy: Glad to hear it! What have you been up to?
- after: hi | Hi there! How is your day going?
  feeling: happy
  posts: good | fine | great | ok | okay | alright | very good
  happy: Glad to hear it! What have you been up to?
- after: how are you? | I'm doing well, thank you! How about you?
  feeling: happy
  posts: good | fine | great | ok | me too | same | same here
  happy: Glad to hear it! What have you been up to?
