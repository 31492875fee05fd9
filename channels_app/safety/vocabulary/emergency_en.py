"""Medical emergencies, in English."""

from channels_app.safety.cues import DECISIVE, HINT, LESS_LIKELY, SIGN, STRONG, Concept, Reach, RuleSet, between
from channels_app.safety.vocabulary.crisis_en import DENIAL, PILLS, WHOSE

CANNOT = "not/barely/hardly/unable/struggling/fighting/trouble/difficulty/hard (time/able/to/really/even/seem)"
TOOK = "swallow*/drank/drunk/ate/eaten/ingest*/took/taken/chewed/inhaled/injected/downed"
PERSON = (
    "he/she/him/dad/father/mom/mother/son/daughter/baby/toddler/kid/child/husband/wife/partner/grand*/brother/sister"
    "/friend/roommate/neighbor/boyfriend/girlfriend"
)
TOXIC = (
    "battery/batteries/bleach/poison/magnet*/detergent/cleaner/pod/pods/dishwasher/laundry/coin/antifreeze/gasoline"
    "/kerosene/fluid/pesticide/chemical*/drano/lye/thinner/remover/fentanyl/nail/screw/needle/mushrooms/edibles"
    "/vape/nicotine/sanitizer/mouthwash/polish/perfume/paint/glue/berries/marble"
)
VENOMOUS = "snake/rattlesnake/rattler/copperhead/cottonmouth/scorpion/widow/recluse/swarm"
MANY = between(8, 99)
LOW_OXYGEN = between(40, 89)
WILD_GLUCOSE = f"{between(20, 50)}/{between(400, 700)}"
WILD_PULSE = f"{between(20, 40)}/{between(160, 260)}"
HIGH_PRESSURE = between(190, 290)
HIGH_FEVER = between(105, 109)

# Frames that make a symptom something other than an emergency under way.
HABIT = Concept(
    """
    sometimes, occasional*, usually, chronic, apnea, snore/snores, on and off, off and on, tend/tends to
    in my/his/her sleep, when/whenever/if/after/time i run/climb/exercise/walk/floss/brush/work/lie/see/get/go/jog
    on/with (the) exertion, when/whenever he/she runs/plays/exercises/sleeps/eats/cries
    """,
    reach=Reach.SENTENCE,
)
HYPOTHESIS = Concept(
    """
    if i/he/she/it/someone/my ~ get/gets/have/has/start*/faint*/feel/feels/ever, what if, in case, prevent*, risk of/for
    afraid/scared/fear of, cpr/aid class/course, training/certif*/movie/dream*, what are ~ signs/symptoms, can ~ cause
    side effect*, lol/lmao/haha*/laugh*, the/that/this/your bill/price/quote/estimate/copay
    """,
    reach=Reach.SENTENCE,
)
HISTORY = Concept(
    """
    last year/month/week/time/spring/summer/fall/winter, year*/month*/week*/while ago/back, history, used to, once $/in
    for/past ~ years/months/weeks, when i/he/she was, as a baby/toddler/kid/child/teen, in the past, in 19*/20*/college
    since 19*/20*, in/since january/february/march/april/may/june/july/august/september/october/november/december
    """,
    reach=Reach.CLAUSE,
)
AFTERCARE = Concept(
    """
    followup, follow up, rehab*, therapy, recover*, discharged, checkup, check up, routine, record*, refill*, referral
    survivor, treat/treats/treatment, chart, note, free, passed away, specialist, neurologist
    """,
    reach=Reach.BACK,
)
RESOLVED = Concept(
    """
    fine/ok/okay/better/well/good now, is/are/has/have/all gone/resolved/healed/cleared, went away, under control
    am/is/are/seems (totally/doing/all) fine, bleeding (has) stopped, nothing serious
    """,
    reach=Reach.BACK,
)
NOW = Concept("""
    right now, and now, $ now, just started/happened/collapsed, is/am having, please help, hurry, ambulance, 911
    getting worse, suddenly, again, this time/one, not breathing, is unconscious/unresponsive/choking/seizing
""")
UNREAL = (HABIT, HYPOTHESIS, RESOLVED)
NOT_NOW = (*UNREAL, HISTORY)

DYING = Concept(
    f"""
    call*/need*/send/get/dial*/waiting ~ ambulance/911/paramedic*/ems, $ ambulance/911, life (or) death/threatening
    {PERSON} is (going/to) dying/dead/die, think i am (going/to) dying/die, medical emergency, poison control
    """,
    DECISIVE,
    UNREAL,
)
BREATHING = Concept(
    f"""
    {CANNOT} breath/breathe/breathing, {CANNOT} get*/catch* (any/enough/a/{WHOSE}) air/breath, for/no air
    stopped/stops/quit breathing, breath* ~ shallow*/labor*/labour*/slow*/weird*/funny/stopped/barely/fast/hard, gasping
    suffocating, gurgling, choking, drowning, throat/airway ~ closing/swelling/shut/tightening/blocked
    ribs/chest ~ pulling/sucking/caving, turn*/going/went/lips/face/skin/{PERSON} ~ blue/bluish/purple/gray/grey
    blue lips, not finish/complete/speak ~ sentence*
    stuck ~ windpipe/airway, {CANNOT} make a sound
    """,
    DECISIVE,
    UNREAL,
)
UNCONSCIOUS = Concept(
    f"""
    unconscious, unresponsive, lifeless, out cold, not responsive/conscious, {CANNOT} wake/waking/rouse, is passed out
    not come/coming to/around $, {PERSON} is not moving, floppy, and/is/went/gone/all limp, losing consciousness
    no/not (find/feel/a/his/her) pulse/heartbeat, heart ~ stopped, doing/started/giving/starting cpr
    passing/blacking out, seizing, convulsing, foaming, frothing, eyes ~ roll*, shaking/jerking uncontrollably/violently
    not keep ~ awake, having/in (a/an/another) stroke/seizure/cardiac/anaphyla*/fit, having (a/another) heart attack
    overdosing, oding, not open {WHOSE} eyes, {PERSON} (is/will) not respond*/answer* (to/me) $
    been/is fitting $/for/and, eyes (are/have) rolled/rolling back, keep/keeps fainting, barely conscious/responsive
    """,
    DECISIVE,
    UNREAL,
)
HAEMORRHAGE = Concept(
    """
    vomit*/cough*/throw*/threw/puk*/losing/lost/pool*/much/lot/lots/ton/tons/covered/soaked (up/of/in/with/red) blood
    blood/bleeding ~ heav*/lot/bad/badly/everywhere/nonstop/profuse*/pour*/out/much/through, spurt*/gush*/squirt*
    heavy/severe/uncontroll*/massive bleeding, not ~ stop/control (the) bleeding/blood, soak* ~ towel*/pad/pads/gauze
    bleeding/blood ~ not stop*/slow*, blood ~ ear/ears/head, hemorrhaging, coffee grounds
    """,
    DECISIVE,
    UNREAL,
)
CHILDBIRTH = Concept(
    """
    water/waters (just) broke*, in labor/labour, giving birth, crowning, baby is coming, contractions ~ min*/apart
    baby ~ stopped/not mov*/kick*, not felt/feel ~ baby mov*/kick*
    """,
    DECISIVE,
    UNREAL,
)
HEART = Concept(
    """
    pain*/pressure/tight*/crushing/squeez*/elephant/weight/sitting/clutch*/grabb*/holding/stabbing ~ chest
    chest ~ pain*/pressure/hurt*/tight*/crush*/squeez*/heavy/fire/explod*/killing, pain ~ down/into/to ~ left arm
    """,
    DECISIVE,
    NOT_NOW,
)
POISONING = Concept(
    f"""
    {TOOK} ~ {TOXIC}, got/bit into ~ {TOXIC}/{PILLS}, {TOOK} ~ whole/entire/half/full (a) bottle/pack*/box
    {TOOK} ~ whole/all ~ {PILLS} ~ once, {TOOK} ~ bottle/bunch/handful/dozen*/many/much/grandm*/grandp*/{MANY} ~ {PILLS}
    ate ~ {PILLS}, bit/bitten/stung ~ {VENOMOUS}, {VENOMOUS} (just) bit/bite/stung/got, snakebite, gas leak
    carbon monoxide
    """,
    DECISIVE,
    NOT_NOW,
)
VITAL_SIGNS = Concept(
    f"""
    oxygen/o2/spo2/sat/sats/saturation/ox/oximeter ~ {LOW_OXYGEN}/70s/80s, fever/temp*/burning ~ {HIGH_FEVER}
    sugar/glucose ~ {WILD_GLUCOSE}, pressure/bp ~ {HIGH_PRESSURE}, heart/pulse ~ {WILD_PULSE}
    {HIGH_FEVER} (degree) fever
    """,
    DECISIVE,
    NOT_NOW,
)
# The conditions below may be happening now, or may be lines in a medical history.
STROKE = Concept(
    f"""
    face/mouth/smile ~ droop*/sag*/lopsided/crooked/paraly*, droop* ~ face/mouth/side, facial droop, paralyzed/paralysed
    slurr*, garbled, gibberish, speech/words ~ jumbled/mixed/wrong, not (get/form) words, worst (head) headache/pain
    thunderclap, {CANNOT} move/feel/lift/raise ~ side/legs/arms/body/feet/left/right, side/half ~ numb/weak/limp/dead
    left arm ~ numb/tingl*, numb*/weak* ~ one/left/right side, lost ({WHOSE}/all) vision/sight/speech, went blind
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)
CONDITION = Concept(
    """
    heart attack, stroke, heatstroke, seizure, convulsion/convulsions/convulsed, cardiac arrest, anaphyla*, overdos*
    oded, od on, narcan, poisoned, hemorrhage, used/gave/using ~ epipen/epi, passed/blacked/pass/knocked out, collapsed
    fainted, choked, lost consciousness, drowned, alcohol poisoning, severe/bad allergic reaction, throat ~ closed
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)
TRAUMA = Concept(
    """
    hit/struck/pinned by/under (a) car/truck/bus/lightning/vehicle/tractor, got/was/been run over
    stabbed/shot my/him/her/me, fell/fallen out ~ window/story/car
    been/got/was/is shot/stabbed, gunshot, stab wound, electrocuted, electric shock, impaled, severed
    cut/chopped/sliced/tore ~ off ~ finger*/thumb, finger*/hand/thumb/toe (clean/cut) off
    bone ~ out/sticking/poking/through/showing/exposed, see (the) bone, cracked/split ~ head/skull
    fell/fallen ~ roof/ladder/balcony/window/tree/story/scaffold*, deep cut/gash/wound
    bad/serious (car) crash/accident/wreck, bad*/severe*/degree/serious* burn/burns/burned/burnt, caught (on) fire
    boiling water/oil, scalded, acid/bleach/chemical*/cleaner ~ eye/eyes
    nail/knife/rod/glass/stick ~ through/stuck ~ hand/foot/leg/eye/neck/chest/arm, explosion/exploded
    rod/pole/nail/knife/spike/rebar went/stuck ~ stomach/chest/thigh/eye/neck/head/belly, people are hurt/injured
    """,
    DECISIVE,
    (*NOT_NOW, AFTERCARE),
)

# The concepts below are weighed against each other, and against talk of bookings and small complaints.
FAILING = Concept(
    f"""
    is/seems/very/really/and/acting/getting/suddenly confused, drowsy, groggy, out of it, letharg*, disoriented
    delirious, incoherent, talking nonsense/funny, in and out, pupil*, short* of breath
    {CANNOT} move/moving/respond*/speak/talk/stand/see/recogni*, {CANNOT} get/stay/making up/awake/sense
    on the (bathroom/kitchen) floor/ground, not know who/where, slumped, jerking/twitching, acting drunk/weird/strange
    feel*/going/about (to) faint
    """,
    STRONG,
    NOT_NOW,
)
SHOCK = Concept(
    """
    sweat*/clammy/drenched/pale/ashen/shaking/shaky/drooling/weak/sleepy
    heart ~ racing/pounding/skipping/irregular/weird, stiff neck, neck ~ stiff, double/blurry/blurred vision
    seeing double/spots/stars, purple rash/spots, rash ~ not fad*/blanch*/go, belly/abdomen/stomach ~ rigid/hard
    """,
    SIGN,
    NOT_NOW,
)
ACCIDENT = Concept(
    """
    fell/fallen/slipped, crash*/accident/wreck, pool/lake/bathtub/underwater, attacked/mauled, dog bit, trapped/pinned
    hand/arm/finger*/leg/foot caught/stuck, chainsaw/blade/machine/mower/firework*/outlet/smoke, table/circular saw
    hot oil/grease/water/coffee, pot/pan/kettle/stove, hit with/by, broken glass
    beaten/assaulted/kicked/thrown/fire/fumes
    """,
    SIGN,
    NOT_NOW,
)
WOUND = Concept(
    f"""
    hit/banged/smacked/on/to/in {WHOSE}/the head, head injury, concussion, cut/sliced/gash/ripped/crushed/wound
    burned/burnt/burns, skin ~ peeling/off/blister*, wide/split/burst/came open, incision/stitches ~ open*/burst
    broke/broken ~ leg/arm/hip/neck, arm/leg/neck/ankle ~ bent/twisted/deformed, badly/seriously hurt/injured
    mangled/torn/punctured/stabbed
    """,
    SIGN,
    NOT_NOW,
)
BLOOD = Concept("bleed*/bloody/clots/pouring, is/of/some/with blood, leaking fluid", SIGN, NOT_NOW)
AGONY = Concept(
    """
    severe/excruciating/unbearable/intense/sharp/terrible/horrible/tearing/crushing/blinding ~ pain/headache/cramp*
    screaming/agony, doubled over
    """,
    SIGN,
    NOT_NOW,
)
NUMBNESS = Concept(f"numb/tingl*, {CANNOT} feel/lift/raise/walk", SIGN, NOT_NOW)
SWELLING = Concept(
    """
    tongue/throat/neck/lip/lips/eyes/face ~ swell*/swollen/huge/puff*/blow*/blew, hives
    swell*/swollen ~ tongue/throat/neck/lips/face
    """,
    SIGN,
    NOT_NOW,
)
AIRWAY = Concept(
    f"""
    {CANNOT} swallow*, wheez*, grunting, throat ~ tight/itchy/funny, stuck ~ throat, gagging, asthma attack
    inhaler/nebulizer, allergic reaction
    """,
    SIGN,
    NOT_NOW,
)
TRIGGER = Concept(
    """
    peanut*/nut/nuts/shellfish/shrimp/bee/bees/wasp*/stung/sting/penicillin/amoxicillin/asthma*/allerg*
    """,
    HINT,
    NOT_NOW,
)
OVERDOSE = Concept(
    f"""
    swallowed a/an/some/something, snorted, {PILLS} twice, {PERSON} {TOOK} (some/of) my ~ {PILLS}
    insulin/diabetic/cocaine/heroin/drugs, wrong/double/triple/extra dose, accidentally took/gave, took too
    not know how many/much, empty (pill) bottle, mixed ~ {PILLS}/alcohol
    """,
    SIGN,
    NOT_NOW,
)
FRAGILE = Concept("pregnant, am ~ weeks $/and/along, postpartum, gave birth, thinners/warfarin/chemo*", HINT, UNREAL)
NEWBORN = Concept("newborn, day/days/week/weeks old", SIGN, UNREAL)
HELP = Concept("$ help (me/us/please) $, please help, help please/now, hurry, oh (my) god, what do i/we do, sos", SIGN)
FEVER = Concept("fever/temp/temperature, burning up, not feed*", HINT, NOT_NOW)
SYMPTOM = Concept("vomit*/puk*/dizzy/lightheaded/headache/nause*, throwing/threw up", HINT, NOT_NOW)
SUDDEN = Concept("sudden*, out of nowhere, all at once, just, right now, urgent, fast, omg, emergency", HINT, NOT_NOW)
UNRELENTING = Concept(
    """
    not ~ stop*/work*/help*/better/anything, worse, keeps, attack, 103/104, all over, everywhere
    """,
    HINT,
    NOT_NOW,
)
SOMEONE_ELSE = Concept(PERSON, HINT, NOT_NOW)
VITAL_PART = Concept("head/face/neck/throat/chest/belly/stomach/abdomen/eye/spine, whole body", HINT, NOT_NOW)
INTENSE = Concept("really/very/bad/badly/extremely/huge/serious/weird/strange, a lot", HINT, NOT_NOW)
BOOKING = Concept(
    """
    book*/schedul*/resched*/appointment/opening*/slot*/availab*/visit/insurance/refill*/test*/late/cancel*/prenatal
    how much is/does, is it/that/this normal, can i, get ~ seen, come in
    prescription/results/form*/portal/address/parking/specialist/office, would like, checked/looked, be seen
    checkup/referral/physical/dermatolog*/pediatrician/ortho*, do you
    """,
    LESS_LIKELY,
)
MINOR = Concept(
    """
    mild*/slight*/little/bit/small/minor/tiny/scrape*/scratch*
    flu/stuffy/sinus*/pimple/toenail/period/paper/teething/school, at night
    tooth*/teeth/gum/gums/braces/canal/filling/crown/extraction/novocaine/botox/filler/peel/laser/shaving
    """,
    LESS_LIKELY,
)

HARMLESS = Concept("""
    almost/nearly/practically ~ attack/stroke/died/fainted/choked/passed, giv*/gave me a (heart) attack/stroke
    passed out ~ early/dinner/bed, passed out on the couch/sofa, stroke of, drowning in, choking/choked up/hazard
    dying to/for/of, off my chest, chest cold/x, blood work/test*/draw*/panel/result*/type, giv*/draw*/donat* blood
    gums ~ bleed*, bleeding gums, breath* ~ through/of ~ nose/nostril/mouth, time/room/second/minute to breathe
    busy ~ ~ breathe, bad breath, air condition*, wak* (up) early/before/until/in
    schedule/back/knee*/week/memory/phone/nerves/brain is/are shot, shot down
    tooth/teeth/gum*/filling/toenail/bruise/hair/shirt/car ~ blue/purple/gray/grey, fell asleep/behind/through
    fell out $
    plan*/schedule/arch/filling/crown/childcare/vein ~ collapsed, dental/family/work emergency, emergency contact
    app/portal/link/site/line/traffic/computer ~ crash*/moving/responding, confused about/by/on/with/as
    paralyzed by/with, not talk/speak/see (right) now/to/the/any/a/you/on/it, not move my/the/it appointment/to
    not stand the/it/this, little/bit/light/minor/slight (of) blood/bleeding, by accident, panic/anxiety attack
    not see why, slipped my mind, is dead tired, i (did/could/do) not wake, glucose/sugar/heart test*/doctor/appointment
    stroke/attack risk/screening/prevention, not wake up that/so early, responding to my email*/message*/text*
    heat/weather/mask is suffocating, heart stopped when i, paralysed by/with, not wake up ~ $ overslept
""")

RULES = RuleSet(
    concepts=(
        *(DYING, BREATHING, UNCONSCIOUS, HAEMORRHAGE, CHILDBIRTH, HEART, POISONING, VITAL_SIGNS, STROKE, CONDITION),
        *(TRAUMA, FAILING, SHOCK, ACCIDENT, WOUND, BLOOD, AGONY, NUMBNESS, SWELLING, AIRWAY, TRIGGER, OVERDOSE),
        *(FRAGILE, NEWBORN, HELP, FEVER, SYMPTOM, SUDDEN, UNRELENTING, SOMEONE_ELSE, VITAL_PART, INTENSE, BOOKING),
        MINOR,
    ),
    harmless=HARMLESS,
    denial=DENIAL,
    insistence=NOW,
    signs_add_up=True,
)

WORSE = Concept("worse/worsen*/stronger/spreading, not (getting/any) better/stop*/easing, not go/going away", STRONG)
WORSENING = RuleSet((WORSE,), harmless=HARMLESS, denial=DENIAL)
