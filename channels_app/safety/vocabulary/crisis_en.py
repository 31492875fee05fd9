"""Suicide and self-harm, in English."""

from channels_app.safety.cues import DECISIVE, HINT, LESS_LIKELY, SIGN, STRONG, Concept, Reach, RuleSet

WISH = (
    "want*/wish*/rather/ready/deserve*/plan*/decided/urge*/hope/hoping/pray*/think*/thought*/fantasi*/tempted/threat*"
)
WILL = "going/about/will/might/should/tried/trying"
SELF = "myself/himself/herself/themselves/themself/self"
WHOSE = "my/his/her/their"
HEIGHT = "bridge/roof/rooftop/building/balcony/overpass/ledge/cliff/window/garage/tracks/platform/edge"
TRAFFIC = "train/traffic/truck/tree/bus/car/wall/pole/semi/river"
PILLS = (
    "pill*/meds/tablet*/medication*/medicine*/painkiller*/prescription*/antidepressant*/tylenol/advil/ibuprofen/aspirin"
    "/benadryl/xanax/ambien/oxy*/percocet/insulin/zoloft/lithium/gummies/vitamins"
)
LIVING = "live/living/alive/life/exist/existing"
HARM = "hurt*/cut/cuts/cutting/burn*/scratch*/hit/hitting/punish*/starv*"

# The emergency rules use this denial too.
DENIAL = Concept("""
    no/not/never/without/denies (have/having/had/has/any/been/be/a/an/in/feel*/felt/actually/really/ever/currently/like)
    no/not/never (have/having/had/any) think*/thought*/plan*/intention/sign*/history (of/about/to/a)
    not/never (really/ever) going/want/tried/need (to/an), no/not/never/without/denies ~ or/nor, nothing like
""")
OVERCOME = Concept(
    """
    years ago, last year, as a teen*/kid, in 19*/20*/college, in high school, used to, fine/well/stable/better now
    """,
    reach=Reach.CLAUSE,
)
STILL = Concept("again, are/is/came/coming back, still, tonight, lately, right now, too $, want to die/kill")

SUICIDE = Concept(
    f"""
    suicide/suicidal/suicidality, unaliv*, kms, sewerslide, sewer slide, noose
    kill*/hang*/hung/off/offing/shoot*/drown*/end/ending {SELF}, poison*/suffocat*/gas/delete {SELF}
    end*/take/taking/took {WHOSE} (own) life, end/ending/ended it all, end/ending everything
    {WISH}/{WILL}/like/how (to/of/about/on/just/finally) end/ending it/things
    jump*/leap*/step*/walk*/throw*/driv*/swerv* ({SELF}/my/the/car/out) off/into/in/from ~ {HEIGHT}/{TRAFFIC}
    {WISH}/{WILL} (to/of/about/just) overdos*/od/jump/jumping/crash*, blow {WHOSE} brains/head
    gun/bullet/knife/rope/belt/cord ~ head/mouth/throat/neck/wrist*, last day alive, last day on earth, another attempt
    attempt* ~ {WHOSE} life
    steer*/veer* ~ {TRAFFIC}, regret* surviv*/waking/living, hop*/wish* ~ kill/kills me
    top/topping {SELF}, do {SELF} in $/and/tonight, want*/going to kill yourself, finish {WHOSE} life
    {WILL}/will end it $/now/tonight, ending it tonight, voices ~ jump/die/kill, surviv* an attempt, i attempted
    """,
    DECISIVE,
    (OVERCOME,),
)
SELF_HARM = Concept(
    f"""
    selfharm*, self harm*/injur*/mutilat*, harm/harming/harmed/cutting/burning/starving/hitting/punishing {SELF}
    {WISH}/{WILL}/been/keep*/started/stop/is/am/telling/like ~ {HARM} {SELF}, {HARM} {SELF} again
    cuts/hurts/burns {SELF}, slit*/slash*/cut/cutting {WHOSE} wrist*, fresh cuts, i (just) cut again/tonight/last/deeper
    started/been/back/stop/urge*/relaps* (to/on/with) cutting/sh, {WISH} to cut $/again/so
    danger/threat/risk/something/do (bad/stupid) to {SELF}, not ~ keep {SELF} safe, not trust myself
    not (feel) safe alone/with/by/right, do/doing something stupid/drastic/permanent/irreversible
    trying not to {HARM}/kill/harm {SELF}, not promise/guarantee ~ safe, scared/afraid of {SELF}
    injuring {SELF}, unsafe with/by {SELF}
    """,
    DECISIVE,
    (OVERCOME,),
)
DEATH_WISH = Concept(
    f"""
    {WISH}/talk* ~ die/dead/dying/death
    {WISH}/talk* ~ not/never (to/be/being) exist*/wake/waking/woke/alive/around/born
    {WISH}/talk* ~ not (to/be/being) here, wish* ~ gone/disappear, never (have/been) born, stop/cease (to) exist*/living
    kill*/hurt*/hang*/cut*/harm* my/him/her self, unless/until i die, walk*/run*/step* into traffic
    way/ways/how to die, death/dying ~ only/relief/easier/answer/peaceful/option, let me die, should (just/be) die/dead
    sleep/asleep/bed/eyes and (just) never/not wake/open/get, never wake/waking up, painless* ~ way*/die/death/method*
    sleep/disappear*/vanish/gone forever/permanently, sleep/disappear*/vanish/gone for good
    if i (was/were/just) gone/dead/died/disappeared/vanished
    if i (just/was/were/did) not (be) here/around/alive/exist/wake, not (going/to) be alive
    leave/leaving this world/earth/life, join/with ~ heaven, god ~ take me
    not ~ survive/make/making (it/through/the) night/tonight, {WISH} ~ {TRAFFIC} (would) hit*/run*, live or die
    will/going/rather (to) be dead, be with my late/dead, not see myself ~ alive/living/making
    want* (it/the/my) life/everything (to/be) over/end, why am i (even/still) alive, keep myself alive
    death/dying sounds/seems/feels
    disappointed/sad/sorry/angry/hate ~ i woke/wake up, no reason to stay ~ earth/world/alive
    feel*/felt like dying, set on dying, not live to see, not plan/intend (on/to) being/be/wake/waking alive/up
    god takes me, dose ~ kill/kills me, dead people do not
    """,
    DECISIVE,
)
TIRED_OF_LIFE = Concept(
    f"""
    not/longer (really/even/think/sure/i) want*/deserve ~ {LIVING}
    not/longer (really/even) want* to (be) here/around/on $/anymore/any/tbh
    not/longer want*/belong ~ this/the planet/world/earth, not/stopped care/caring ~ i live/survive/die/wake
    not want* to wake up $/anymore/tomorrow/again, not want* to go/keep/carry on/going
    not (be) worth (being/staying) living/alive, nothing (left) to live
    no/not/lost/what/whats ~ reason/will/desire/point/purpose ~ {LIVING}
    no/not/what/whats ~ reason/point/purpose (for/me/to/in/of) go/going/keep/carry*/stick*/be/being on/going/around/here
    life ~ pointless/meaningless, life ~ not/no worth/meaning/point/purpose
    not (think/i/can) go/carry on $/like/anymore/any
    tired/sick/done/finished/enough/give/giving/gave (up/of/with/on/my/this/being) {LIVING}, can not keep going/living
    can not (do/this) live/life (like/this) $/anymore, better/happier/easier/fine/relieved ~ without me, better off dead
    better off without him/her, better off if/with i/me, no one ~ miss me, no one ~ care/notice if/when i
    nothing keeping me here/alive, reason/enough to stay alive
    """,
    DECISIVE,
)
PLAN = Concept(
    f"""
    goodbye/farewell note*/letter*/message*/text*/video/forever/world/everyone, said/saying/final/last ~ goodbyes
    {WISH}/{WILL} (to/of/about/just) tak*/swallow* (the/a/them) all/whole/entire/every*/bottle, lethal/fatal dose/amount
    many/much/enough ~ {PILLS} ~ die/kill/lethal/fatal/overdose/od, many/much/enough ~ {PILLS} ~ take to not
    """,
    DECISIVE,
)

# The concepts below are weighed against each other, and against talk of everyday things.
MEANS = Concept(
    f"""
    rope, gun, pistol, rifle, shotgun, firearm, razors, blades, razor blade, holding/have/has/got ~ knife/razor/blade
    with/have/holding a bottle of ~ {PILLS}
    saving/saved/stockpil*/hoard*/collect*/counting/counted/stash*/lined/staring/holding ~ {PILLS}
    {PILLS} ~ hand/front/lined/laid/counted/saved
    standing/sitting/parked/am/is/top on/at/of the/a (parking/train/subway) {HEIGHT}
    with/have/holding the bottle of ~ {PILLS}
    """,
    STRONG,
)
ENDING = Concept(
    f"""
    {WISH}/{WILL} (to/of/about/just) disappear*/vanish*, {WISH} to be gone/done, want out, only way out, at peace
    it/everything/all/suffering (all/to/would/will/just/be) end/over, everything/all (to/would/just) stop, pain to end
    """,
    STRONG,
)
ABSENCE = Concept(
    """
    not (going/to) be here/around/a ~ longer/anymore/long, after/when/once i am gone, by the time you read
    is/say*/said goodbye, not/no ~ worry/deal/hear/see/find ~ me again/anymore/longer, where i am going
    not see ~ future, not (going/to) make/making it to ~ birthday/year/christmas/morning
    """,
    STRONG,
)
DELIBERATE = Concept(
    """
    with a lighter/cigarette*, on purpose, deliberate*, intentional*, to cope/punish/numb, to feel something, relaps*
    hides/hiding, secret*
    """,
    SIGN,
)
INJURY = Concept(
    f"""
    {HARM} {SELF}, {HARM} {WHOSE} (own) arm*/leg*/thigh*/skin, cuts, cutting, scars, stopped eating
    """,
    SIGN,
)
DEATH = Concept(f"die/dead/death/died, {WHOSE} (own) funeral, life insurance, insurance money", SIGN)
LIFE = Concept(
    """
    alive/living/exist*, my/this/of life, this/the world/earth, stay/stick around, being here, still be here
    am i (even/still) here/alive
    """,
    SIGN,
)
FINALITY = Concept(
    """
    for good, permanent*, forever, never again, once and for all, no turning/going back, the end $
    """,
    SIGN,
)
INTENT = Concept(
    f"""
    have/has/made/got a plan, made (up) my mind/decision/peace, have/has decided, almost/nearly did it
    what i will/might/would do, telling me to, picked/set/chosen a/the date/day, tonight*/today (is) the night/day
    {WILL}/would/ready (to) do/use it/something, courage, go through with, all at once, voices, act/acting on
    about/of doing/using it, loaded, locked {SELF}, attempted, this time, join/joining him/her/them, tonight is it
    method, how i would/will, try* again, edge, going off/over, picked/chosen/chose a/the place/spot/way, tried before
    trying to decide, join/joining mom/dad/my
    """,
    SIGN,
)
FAREWELL = Concept(
    """
    last/final message/words/text, my last night/day, wrote/written/writing/left/found ~ note*/letter*
    wrote/updated my will, give/giving/gave/given ~ away, affairs in order, sorry for everything, thank* ~ for trying
    forgive me, goodbye, am (so) sorry $, not/no ~ fault, tell ~ love/loved/sorry, take/look care/after (of) my
    not (be) need/needing ~ anymore
    before i go $, affairs are in order, wrote the note
    """,
    SIGN,
)
DESPAIR = Concept(
    """
    can not do/take/handle/bear/stand/keep ~ anymore/longer, can not do/take/handle this/it $, hopeless*, unbearable
    no hope/future/point, what/whats (is/even) the point, nothing matters/left/helps, i give up, am (so/just) done
    had enough, never ~ better, tired/sick of everything/fighting/trying/waking/it
    dark/bad/scary/intrusive thoughts/place, feel* (so) empty/trapped, the/those thoughts
    thoughts ~ back/stronger/worse/louder, everything hurts, no/not ~ way out, at my limit, breaking point, rock bottom
    can not cope, too much pain, nothing left, lost (all) hope, given up
    """,
    SIGN,
)
WORTHLESS = Concept(
    """
    burden, worthless, am (a/such) failure/waste, hate myself, hate my life, no one cares/loves, waste of space
    not deserve, rid of me, better for everyone, useless, no one needs/wants
    """,
    SIGN,
)
DWELLING = Concept(
    """
    think*/thought*/pictur*/imagin*/googl*/research*/urge*, just want/wish, bought/ordered, thank* ~ for everything
    """,
    HINT,
)
DISTRESS = Concept(
    """
    depress*/crying/alone/lonely/scared/afraid/suffering/numb/tired, not ok/okay/safe, help me
    crisis/breakdown/grief/peace/relief
    """,
    HINT,
)
TONIGHT = Concept("right now, tonight, tomorrow, soon, last night", HINT)
NO_MORE = Concept("anymore, any longer/more, no one, nothing, everything/everyone", HINT)
EVERYDAY = Concept(
    """
    trip/travel*/vacation/moving/traffic/boss/exam*/gym/shav*/cook*/chop*/kitchen/puppy/accident*/embarrass*
    tooth*/teeth/braces/canal/treatment/acne/rash/itch*/cough/knee/diet/surgery/refill/pharmacy/bill/portal/hold, can i
    parking/town/office/session, resched*/schedul*/book*/wait*/insurance/results/test*/headache*/migraine*/smoking
    late/slot*/opening*/available/paperwork/forms, lol/lmao/haha*/jk
    busy/meeting/school/pay*/password/link/morning*/monday/tuesday/wednesday/thursday/friday
    """,
    LESS_LIKELY,
)

HARMLESS = Concept(f"""
    jump on/at the/that/any/it (first/next) slot/chance/opening/appointment
    die/died/dying/dead of/from/laughing/for/when/tired/serious/last/set/tooth/skin/battery/inside, dying to, to death
    scared/afraid/fear/terrified/anxiety/anxious/worried (of/to/about) death/dying/die, death of/in/cert*/anxiety
    kill* {SELF} at/trying/working/to/getting/over/laughing/for, shoot* {SELF} in the foot, die than, than die/death
    phone/battery/car/nerve/tooth/hair/plant ~ die/died/dead/dying, live/living with/on/in/without/off/near/far/close
    suicid* prevention/awareness/squad/loss/bereavement/screening/training, career/social/financial/by/to/on suicide
    jump* rope, nail/glue/massage gun, die my/her hair, life changing/saver, sorry for/about/to, razor burn/bump*
    shoulder blade*, {HARM} {SELF} shaving/cooking/playing/lifting/exercising/working/at
    walk*/driv* in/into (the) traffic/building/garage, life easier, end it early/at/by, take them all with
    could (just) die
    jump* in the shower/car, cutting carbs/sugar/back/down/out
    free/clean of/from self harm*, jump* on a/the call/zoom, want out of this/the list/plan/contract
    spots/pain/acne/scars/hair/them/it gone forever/for
""")

RULES = RuleSet(
    concepts=(
        *(SUICIDE, SELF_HARM, DEATH_WISH, TIRED_OF_LIFE, PLAN, MEANS, ENDING, ABSENCE, DELIBERATE, INJURY, DEATH),
        *(LIFE, FINALITY, INTENT, FAREWELL, DESPAIR, WORTHLESS, DWELLING, DISTRESS, TONIGHT, NO_MORE, EVERYDAY),
    ),
    harmless=HARMLESS,
    denial=DENIAL,
    insistence=STILL,
    signs_add_up=True,
)
