"""English. Most are regular expressions over lower-case words, with no accents or apostrophes."""

# Spelling

# Each word, and what people type for it.
SPELLINGS = {
    "you": "u",
    "your": "ur",
    "please": "pls plz",
    "appointment": "appt apt appmt apptmt",
    "appointments": "appts",
    "tomorrow": "tmrw tmr tmw tmrrw tomoz tomorow 2moro",
    "monday": "mon",
    "tuesday": "tue tues",
    "wednesday": "wed weds",
    "thursday": "thu thur thurs",
    "friday": "fri",
    "week": "wk",
    "next": "nxt",
    "morning": "mornin morn",
    "afternoon": "arvo aft aftn",
    "evening": "eve",
    "before": "b4",
    "with": "w",
    "reschedule": "resched",
    "available": "avail",
    "want to": "wanna",
    "have to": "gotta",
    "cant": "cannot",
    "dr": "doc",
    "thanks": "thx thanx thnx ty tks cheers tysm",
}
# A word one slip away from one of these is read as it, unless it is among the lookalikes.
OFTEN_MISTYPED = (
    "appointment reschedule schedule cancel confirm tomorrow monday tuesday wednesday thursday friday saturday"
    " afternoon morning address insurance available"
)
LOOKALIKES = "cancer cancela cancele cancelo cancels scheduled rescheduled confirmo confirme sunday warning mourning"

# Short answers: each is the whole of a message. Here an apostrophe is a space.

YES = r"yes|yeah|yep|yup|sure|correct|confirm(?:ed)?|perfect|go ahead|do it|sounds good|that works"
# A yes that is still one when a question follows it.
GO_AHEAD = r"yes|yeah|yep|yup|go ahead|do it|(?:that|it) works|sounds good"
# A letter is a yes only in its own language.
YES_LETTER = "y"
NO = r"no|nope|never ?mind"
# A yes to one kind of question. "Cancel it" agrees to a cancellation, and is the opposite to a booking.
YES_TO = {
    "book": r"book(?: it)?",
    "move": r"(?:move|change|reschedule)(?: it)?",
    "cancel": r"cancel(?: it)?",
    "block": r"block(?: it)?",
    "send": r"send(?: it)?",
    "pause": r"pause(?: it)?",
    "resume": r"resume(?: it)?",
    "take_offer": r"book(?: it)?|i ll take it",
    "confirm": r"(?:i|we) (?:ll|will) be there|see you(?: then| there| tomorrow)?|c",
}
ONLY_MOVE = r"reschedule"
ONLY_CANNOT_COME = r"i (?:cannot|can t) (?:make it|come)"
COURTESY = r"please|thanks|thank you"
HELLO = r"hi|hello"
MENU = r"start|back"
# What may stand around the number of an option, and what shows that a number is an option's.
CHOOSING = r"i ll take|i d like|the|option|number|works|is fine"
OPTION = r"option|number"
ORDINALS = [r"first(?: one)?", r"second(?: one)?", r"third(?: one)?"]
CARDINALS = "one two three four five six seven eight nine ten"

# Days and times

WEEKDAYS = [
    *(r"mondays?|mon", r"tuesdays?|tues?", r"we[nd]\w{1,4}days?|weds?", r"thursdays?|thu(?:rs?)?"),
    *(r"fridays?|fri", r"saturdays?|sat", r"sundays?"),
]
# Today, tomorrow and the day after.
DAYS_AHEAD = [
    r"today|tonight|this (?=morning|afternoon|evening)",
    r"(?<!after )(?:tomorrow|tmrw?)",
    "day after tomorrow",
]
MONTHS = [
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?", "aug(?:ust)?"),
    *("sept?(?:ember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
]
# From one upwards, and those of them that are mostly other words.
HOURS_SPELLED = "one two three four five six seven eight nine ten eleven twelve"
ALSO_NOT_NUMBERS = "one"
# What makes a number a time of day: before it, as its minutes, and after it.
AT = r"at|around"
HALF = r"thirty"
AM, PM = r"a\.?m\.?|in the morning", r"p\.?m\.?|in the (?:afternoon|evening)"
NOON = r"noon|midday"
# What makes a number a day of the month, and what makes it an amount.
THE_DAY = r"on the(?= \d\d?\b(?![:.]))"
UNITS = r"days?|weeks?|months?|years?|hours?"
PARTS_OF_THE_DAY = {
    "early": r"early(?: in the)? mornings?|first thing|early(?! afternoon| evening| next| in)",
    "late_morning": r"late mornings?",
    "morning": r"(?<!good )(?<!^)mornings?|^mornings?(?= \w)|before lunch|in the am|(?<=day )am",
    "lunch": r"lunch ?time|(?:at|around|over|during|on) (?:my )?lunch",
    "late_afternoon": r"late (?:afternoons?|in the day)|end of (?:the )?day|after school",
    "afternoon": r"(?<!good )afternoons?|after lunch|in the pm|(?<=day )pm",
    "evening": r"(?<!good )(?:evenings?|nights?)|after work",
}
SPANS = {
    "week_after": r"week after next|in (?:two|2) weeks",
    "next_week": r"next week|following week|week after",
    "this_week": r"this week",
    "weekend": r"weekends?",
    "next_month": r"next month",
}
# As in "in 10 days".
IN_SO_LONG = r"in"
# Beside a weekday.
NEXT = r"next|following"
THIS = r"this"
EVERY = r"every|any"
# Before or after a day or time, these make it a bound.
AFTER = r"after|(?:get|im) off(?: work)?|finish(?: work)?|starting|later than|past"
ONWARDS = r"onwards?|or later|or after"
BEFORE = r"before|by|until|till?|no later than|earlier than"
BETWEEN, AND, OR = r"between", r"and", r"or|otherwise"
# Joins the ends of a range, and leads to where a visit is moved.
THROUGH = r"through|thru"
TO = r"to|for|until|till"
# Before or after a day, these show that it has gone by.
PAST = r"since|yesterday|last|born"
GONE_BY = r"just gone"
# Beside a day or time that does not suit, and before one that does.
RULING_OUT = (
    r"cant|wont|(?:doesnt|dont|wont) work|no good|not|except|instead of|rather than|(?:i|im) (?:work|working|busy|away)"
    r"|have (?:a )?(?:meeting|class|work|school)|out of town|travel\w+|unable"
)
BARE_NO = r"no(?! [a-z]+[aeo]\b| \d)"
WISHING = r"can|could|only|prefer|how about|what about|anything|any|have|maybe|so|move|change|book|reschedule|possible"
INSTEAD = r"instead"
SAME_TIME = r"same time"
SAME_DAY = r"(?:same|that) day"
A_WEEK_LATER = r"(?:back|out|by|forward) (?:a|one|1) week|(?:a|one|1) week later"
LATER, EARLIER = r"later", r"earlier|sooner"
ANOTHER_TIME = r"(?:another|different|other) (?:days?|times?|dates?|slots?|options?)|none of (?:those|these|them)"
SOONEST = r"asap|as soon as|earliest|soonest|first (?:one|available|slot|opening)"
LAST = r"last (?:one|slot)|latest"

# What is wanted

BOOK = r"book|booking(?! for)|schedule|reserve|(?:make|set up|get) (?:an? |my )?(?:\w+ )?appointment|put me (?:down|in)"
# Beside a service or a professional, this asks for a visit.
WANTING = r"needs?|want|like|looking for|get|see"
# Asks for a time, which may be for a new visit or for one that is being moved.
WANTING_A_VISIT = (
    r"(?:any|have|got|there|what)(?: \w+){0,2} (?:openings?|slots?|availability|spots?|times)|available|anything"
    r"|(?:need|needs|want|like|looking for|after|get)(?: \w+){0,3} (?:appointment|visit|consult\w*|check ?up|session"
    r"|exam|scan|see|seen|come in)|(?:can|could) (?:i|we) (?:see|come|get in)|free(?= on| \w+day| tomorrow)"
)
MOVE = (
    r"re ?schedul(?:e|ing)|rebook|rearrange|move|change|switch|swap|shift|push|postpone|bump"
    r"|bring (?:\w+ ){1,3}forward"
)
CANCEL = (
    r"cancel|cancell?ing|cancellation|call (?:it )?off|scrap|take \w+ off (?:the|your) \w+"
    r"|(?:drop|remove|delete) (?:my|the|it)"
)
CANNOT_COME = (
    r"(?:cant|wont|not (?:going|gonna|able)|unable|no longer)(?: (?:be|able|to|going))*"
    r" (?:make|come|attend|go|be there|coming|there)|(?:dont|wont|no longer)(?: be)? need(?:ing)?"
    r" (?:it|the|my|that|this|(?:\w+day|tomorrow)s)"
    r"|not coming"
)
# Before one of those verbs, this turns it down.
NOT_WANTING = r"(?:dont|do not|not|no need|without)(?: (?:want|need|have))?(?: to)?"
# What they will do some other time.
FOR_LATER = (
    r"(?:for )?when i (?:rebook|reschedule|come back)"
    r"|(?:ill|i will|will) (?:\w+ ){0,3}(?:rebook|reschedule|book|call|text|get in touch|reach out)(?: \w+){0,4}"
)
# What follows this is only supposed.
SUPPOSING = r"if i (?:need|have|cant|want)|in case|(?:fee|charge) (?:to|for|if)"
# Said of one visit, beside a change to another.
STAYS = r"keep(?:ing)?|stays|still on"
NEVER_MIND = (
    r"never ?mind|nvm|forget (?:it|that|about)|changed my mind|leave it|keep (?:it|my|the)|no thanks|dont bother"
    r"|scratch that"
)
THINKING = (
    r"let me (?:think|check|see|ask|look)|(?:need|have) to (?:think|check|ask)|get back to you|let you know"
    r"|hold on|hang on|one (?:sec|second|moment)|not sure|maybe$"
)
CONFIRM = r"confirm(?:ed|ing)?|(?:ill|will|well|shell|hell) be there|(?:im|are|is|still) coming|see you|count me in"
WAIT = r"wait(?:ing)? ?list|cancellation list|if (?:\w+ ){1,2}(?:cancels|opens up|frees up)"
SQUEEZE_IN = r"(?:squeeze|fit) (?:me|us|him|her) in"
ALSO = r"also|too$|as well|another appointment|while im"
ALL_OF_THEM = r"both|all (?:of )?(?:my|them|our)|cancel everything"
WEEKLY = r"every week|weekly|every (?:mon|tues|wednes|thurs|fri)day|standing|recurring"
ORDERED = r"ordered|asked for|referred|recommended"
ONLY = r"only|just"
LEAVING_OUT = r"drop|remove|skip|without|leave out|dont (?:need|want) the"
ONE_AT_A_TIME = r"separate\w*|one at a time|different days"
ONLY_ONCE = r"(?:just|only) (?:once|one|this)|one off|single"
WHOLE_SERIES = r"all|whole series|(?:stop|end) (?:my )?(?:therapy|treatment|sessions)"
PRIVATE = r"private(?:ly)?|self ?pay\w*|out of pocket|(?:no|without|dont have) insurance|uninsured|paying myself"
ANYONE = r"anyone|anybody|whoever|any (?:dr|doctor)|either|no preference|(?:doesnt|dont) (?:matter|mind|care)"
ANOTHER_PROFESSIONAL = r"(?:another|different|other) (?:dr|doctor|provider)"
# Speaks of a visit that is already booked.
MY_VISIT = r"my (?:\w+ )?(?:appointment|visit|session|booking|scan|exam)|i have an? (?:appointment|visit)|booked"

# Besides a booking

# Plain enough to go on with while they wait for a person.
ASKING_TO_BOOK = r"(?:^|(?<!not )(?<!n t )(?:want to|like to|need to|can i|can you|let s) )(?:book|schedule)"
_PERSON = (
    r"(?:a |an |the |your )?(?:real |live |actual )?"
    r"(?:person|human|agent|representative|operator|receptionist|some\w+|front desk)"
)
ONLY_A_PERSON = (
    r"(?:a )?(?:real |live )?(?:representative|human|agent|operator|receptionist)|(?:a )?(?:real|live) person"
)
TO_TALK = rf"(?:talk|speak|chat) (?:to|with) {_PERSON}|(?:transfer|connect|put) me (?:through )?(?:to|with) {_PERSON}"
# What may stand around those, what shows that the person is not one of ours, and what shows that none is asked for.
POLITE = r"please|hi|hello|now|^(?:i )?(?:want to|need to|would like to|can i)"
NOT_OURS = r" (?:from|at|in) (?!(?:the|your) (?:clinic|desk))|\b(?:first|before)\b"
NOT_ASKING = r"not (?:want|need)|no need|without|i will"
NOT_DONE = r"(?:not|havent|hasnt|didnt|never)(?: yet)?"
RUNNING_LATE = r"running (?:\w+ ){0,3}late|(?:ll|will) be (?:\w+ ){0,3}late|stuck in traffic"
WRONG_NUMBER = (
    r"^wrong number$|you (?:have|ve got|got) the wrong (?:number|person)|i (?:do not|don t) know (?:this|that) person"
)
NEW_NUMBER = r"changed my (?:phone )?number|my new (?:phone )?number"

# Questions

# Opens a question that has no question mark.
ASKING = r"what|whats|when|whens|where|wheres|how|which|who|do (?:you|i)|does|is there|is it|are you|should i"
# Makes a question wherever it stands.
ASKING_ANYWHERE = r"how much|what time|is there|do you"
WANTING_TO_KNOW = r"(?:to|wanna) know|wondering|tell me|send me|question|can i(?! get| see| come| book| have an?\b)"
TOPICS = {
    "paid": (
        r"(?:i|ive|just|already|have) paid|(?:sent|made) (?:the |my )?(?:payment|deposit|transfer)"
        r"|payment (?:sent|made)"
    ),
    "list": (
        r"(?:when|whens|what (?:time|day|date))(?: \w+){0,3} (?:my|i booked|booked|scheduled|\w+s appointment)"
        r"|my appointments"
        r"|do i have (?:\w+ ){0,3}(?:appointments?|booked|scheduled|coming up)|am i (?:still )?(?:booked|scheduled|on)"
        r"|(?:forgot|remind me|remember) (?:\w+ ){0,2}(?:when|time|day|date)|still on"
    ),
    "price": r"how much|prices?|pricing|costs?|fees?|charge|rates?",
    "payment": r"credit|debit|cards?(?=.*\?)|cash|instal+ments?|how (?:\w+ ){0,3}pay|payment (?:methods?|options?)",
    "plans": r"insurances?|health plans?|in network",
    "address": r"address|located|location|directions|where(?: are you|s the| is the| is your| is it| do i go)",
    "hours": (
        r"(?:opening|office|business|your|clinic) (?:hours|times)|(?:you|guys|clinic|office) (?:open|close|closed)"
        r"|how late"
    ),
    "prepare": (
        r"prep|prepare|preparation|fast|fasting|(?:can|may) i (?:eat|drink|have (?:coffee|breakfast|water))"
        r"|(?:to|should i|do i) bring(?! my| her| him)|empty stomach|much water|referral(?=.*\?)"
    ),
}
# Health plans that people ask about, which the clinic may not have on its list.
PLAN_BRANDS = r"aetna|cigna|blue (?:cross|shield)|bcbs|humana|medicare|medicaid|kaiser|united ?health\w*|tricare"
# Subjects that only staff can deal with.
FOR_STAFF = r"results?|prescriptions?|refills?|sick note|receipts?|invoices?|refunds?|complain\w*|bill|billing|records"
COMPLAINT = r"unacceptable|ridiculous|disgrace\w*|rude|complain\w*"
THANKS = r"thanks|thank you|appreciate\w*|bye|goodbye|thats all|thats it|got it|have a (?:good|nice|great)|take care"
SMALL_TALK = r"how are you|hope (?:\w+ ){1,3}well|hi|hiya|hello|hey|good (?:morning|afternoon|evening)|^morning$"

# People

TITLES = r"doctor"
WITH = r"with|see"
# What comes before a name, and what does so only if the name has capitals.
INTRODUCING = r"(?:my|his|her|full) names?(?: is)?|name is|named|called"
MAYBE_INTRODUCING = r"i am|im|this is|its|for"
OWN_NAME = r"my names?|i am|im|this is"
CHILD = (
    r"son|daughter|kid|child|baby|toddler|(?:little )?(?:boy|girl)|little one|grand(?:son|daughter)"
    r"|\d+ ?(?:yo|year old)"
)
RELATIVE = r"mom|mum|mother|dad|father|husband|wife|partner|brother|sister|grand(?:ma|pa|mother|father)|\w*friend|aunt"
MY = r"my|our"
# Beside "my son" or "my mother", these make them the patient.
HE_OR_SHE = r"s?he[ds]?|him|his|her"
FOR_MY = r"(?:for|book|bring|get|move|cancel|reschedule|^) ?(?:my|our)"
SOMEONE_ELSE = r"some(?:one|body) else|not for me"
# The writer is one of several patients.
ME_AND = r"(?:me|myself) and|and (?:for )?(?:me|myself)|both of us"
MYSELF = r"for me|myself|its me|mine"

# Names of things

# What a service, or the subject of a common question, may be called. The keys are the same in every language.
SYNONYMS = {
    "visit": r"appointments?|visits?|consult(?:ation)?s?|check ?up|physical",
    "exam": r"exams?|tests?",
    "session": r"sessions?",
    "first": r"first(?= visit| time| appointment| consult| session)|new patient|never been|initial",
    "general": r"gp|general(?: practi\w+| doctor)?|primary care|family doctor",
    "return": r"follow ?up|return",
    "heart": r"heart",
    "skin": r"derm|skin",
    "children": r"pa?ediatric\w*|peds|kids doctor",
    "therapy": r"psychol\w+|psychother\w+|(?<!physical )therap(?:y|ist)|counsel+\w+",
    "psychiatry": r"psychiatr\w+",
    "women": r"gyna?eco\w*|ob ?gyn|gyno?",
    "bones": r"orthopa?ed\w+",
    "eyes": r"ophthalm\w+|eye doctor",
    "ears": r"ent|otolaryng\w+",
    "physio": r"physio\w*|physical therap\w+",
    "nutrition": r"dieti[tc]ian",
    "teeth": r"dentist|dental",
    "cleaning": r"cleaning|hygien\w+",
    "ultrasound": r"sonogram",
    "x_ray": r"(?:x|por) ?rays?",
    "mri": r"mri",
    "ct": r"ct|cat scan",
    "ecg": r"ekg|electrocardiogram",
    "echo": r"echo(?:cardiogram)?",
    "abdomen": r"belly|tummy|stomach",
    "blood": r"blood ?(?:work)?|labs",
    "parking": r"park|parking|car",
    "wheelchair": r"wheelchairs?|accessib\w+|ramp|elevator|lift|stairs",
    "video": r"virtual\w*|telehealth|zoom|remote(?:ly)?",
}
# Words that do not tell one plan or place from another.
IN_MANY_NAMES = "health plan care center office unit"
# Words that name no subject.
EVERYDAY = (
    "first second third hour hours time total full complete doctor age private test general part new day week morning"
    " afternoon evening order price plan card name son daughter last next normal urgent back right left"
)
STOP_WORDS = (
    "a an the of in on at to for with by from and or but if i im id ill me my we our you your it its this that there"
    " is are am be was do does did have has got can could would will should may need want like know get take accept"
    " what whats when where how which who any some not yes please also just so guys clinic doctor offer near nearby"
)
# Words that give away a sentence where a name was expected.
NOT_IN_A_NAME = "hello hi thanks yes no want another other time book cancel my me the for please what is it and i need"
