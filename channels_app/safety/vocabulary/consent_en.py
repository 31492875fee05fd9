"""Opting out and back in, in English."""

from channels_app.safety.cues import DECISIVE, HINT, SIGN, Concept, RuleSet

COURTESY = {"please", "thanks", "thank", "you", "now", "just", "i", "said", "hi", "hello", "already", "omg", "ugh"}
STOP_KEYWORDS = {
    *("stop", "stopall", "stop all", "stop it", "stop this", "make it stop", "s t o p", "stpo", "stopp", "no stop"),
    *("optout", "quit", "end", "revoke", "remove", "remove me", "delete me", "take me off", "enough", "go away"),
    *("no more", "dnc"),
}
START_KEYWORDS = {"start", "unstop", "subscribe", "optin"}
# A message that ends on one of these may go on in the next: "I want to stop", "smoking".
OPEN_ENDS = {"stop", "quit", "end", "remove", "more", "sending", "me", "off", "out"}
CONTINUATIONS = {"the", "my", "about", "by", "of", "at", "for", "with", "early", "a"}

# "mensagem" is what "msg" and "sms" become.
NOTICES = (
    "messag*/mensagem/text/texts/texting/reminder*/notification*/notices/alert*/spam/communication*/promo*/marketing"
    "/ads/offers/updates/newsletter*/whatsapp/correspondence/outreach/confirmations/blast*/bot/subscription/contact"
)
# What may stand between a verb and its object.
WHICH = (
    "(all/of/the/these/those/this/your/my/any/more/anymore/further/future/with/me/us/so/many/such/another/automat*/auto"
    "/his/her/their/appointment/constant/daily/annoying/damn/stupid/fucking/kind/getting/receiving)"
)
ANYTHING = f"{NOTICES}/anything/stuff/things/junk/crap/shit/these/those/them/anymore"
CONTACTING = (
    "texting/messaging/msging/contacting/spamming/bothering/bugging/harassing/pestering/writing/reminding/pinging"
    "/notifying/reaching/blowing"
)
CONTACT = "text/message/mensagem/contact/write/bother/spam/remind/notify/reach/whatsapp"
ME = "(out/to/me/us/this/my/number/phone)"
CEASE = "stop/quit/cease/discontinue/refrain/enough/done"
SWITCH_OFF = "cancel/disable/deactivate/end/halt/mute/silence/remove/suspend/terminate/kill/block/drop/pause/skip"
REFUSE = "want/wish/need/consent/agree/interested/sign*/ask*/authorize/like"
LISTS = f"list*/contacts/system/database/records/{NOTICES}"

WANTS_THEM = Concept("""
    accident*, by mistake, why did/have, stopped getting/receiving/sending/coming, back on, opt/sign (me) back
    resubscribe, $/please keep ~ coming/sending/texting, did/have not get/gotten/receive*
""")
REDIRECTS = Concept("""
    use/add/update/change/switch ~ new/other/cell, new number/phone, text/message/send ~ instead, so early/late
    before/after 6*/7*/8*/9*/10*, at night, during work/the, texting/messaging my wife/husband/mom/dad/ex
""")
FOR_GOOD = Concept("ever again, for good, permanently, blocking, leave me alone")
NOT_MEANT = (WANTS_THEM, REDIRECTS)

STOP_SENDING = Concept(
    f"""
    {CEASE} (with/the/from) {CONTACTING}, {CEASE} (from) sending {WHICH} {ANYTHING}/to/$, cease and desist
    {CEASE}/{SWITCH_OFF} (it) {WHICH} {NOTICES}, no more of these/those
    turn/shut/switch/cut/lay/knock/cool (it) off/out/it {WHICH} {NOTICES}
    turn/shut/switch {WHICH} {NOTICES}/these/them off, {NOTICES} (need/have/has/to/must/turned) stop/off $/please/now
    not/never (ever/call/or/me/need/have/to) {CONTACT} {ME} again/any*/ever/here/or/please/$
    not/never/no (ever/need/have/to/keep) send/sending {WHICH} {ANYTHING}, not/no (need/have/to) keep {CONTACTING}
    no need to {CONTACT}, no more/further/future {WHICH} {NOTICES}, $ no {NOTICES} please/$
    stop these/them/those $/please, you not {CONTACT} me/us $/any*/again
    stpo/stopp/sotp {CONTACTING}, last text/message ~ you send, not follow up $, mute/silence these/them
    """,
    DECISIVE,
    NOT_MEANT,
)
REFUSE_TO_RECEIVE = Concept(
    f"""
    not/longer/never (really) {REFUSE} (up/to/for/in) {WHICH} {NOTICES}, not/longer {REFUSE} these/them anymore
    not/longer/never {REFUSE} (up/to/for/in) receiv*/get/getting {WHICH} {ANYTHING}/$
    not/longer {REFUSE} (to/in) hear* from, rather/prefer (to) not (to) receive/get/hear (from) {WHICH} {ANYTHING}/you
    no need for {WHICH} {NOTICES}, not/longer/never ~ be/being contacted/texted/messaged/reminded/notified
    not/longer {REFUSE} you (guys/to) {CONTACT}/{CONTACTING}, withdraw*/revok*/rescind* ~ consent/permission
    stop/quit getting/receiving {WHICH} {ANYTHING}, do without ~ {NOTICES}
    """,
    DECISIVE,
    NOT_MEANT,
)
REMOVE_ME = Concept(
    f"""
    take/remove*/delete/get/drop/taken/want/exclude/leave (me/us/my/this/phone/number/name/info) off/from/out ~ {LISTS}
    remove/delete/lose/forget/erase/block my/this (phone/cell) number/contact, not contact/call/text/disturb list
    unsub*, unenroll, opt*/opting (me/us) out $/please/now/thanks
    opt* (me/us) out of/from {WHICH} {ANYTHING}/everything
    take/get/remove me/this/my (number) off/from (of/these/this/it) $, leave me/us alone
    $ remove me $, replied/texted/sent/said/typed stop, you (would) stopped {CONTACTING}
    block*/report* you/this $/number/as, is/as spam/harassment
    take/remove/get ~ number off/from ~ {LISTS}, get off this thing/list
    """,
    DECISIVE,
    NOT_MEANT,
)

# A bare "stop" is about messages once the rest of the text speaks of them.
MESSAGES = Concept(
    f"""
    {NOTICES}, wrong number/person, up my phone, you keep sending, not/longer a/your patient
    """,
    SIGN,
    NOT_MEANT,
)
BARE_STOP = Concept(
    """
    stop (it/them/please/now/already) $, knock/cut it off/out, $ enough, no more $, not interested
    not want/need them/these/it $, remove/delete (me/it) $, take me off $, cancel them $
    """,
    HINT,
)
ANNOYANCE = Concept(
    """
    annoy*, sick/tired of, fed up, harass*, too many, driving me, spamming, unwanted, unsolicited, blowing
    """,
    HINT,
)

HARMLESS = Concept("""
    wait/waiting/cancellation/standby/medication/med/allergy list, old/previous/emergency number/phone/contact
    stop by/in/at, bus stop, spam folder, in/to (my) spam, sorry ~ bother*/annoy*/spam*/many, contact lens*/info*
    pain/tooth/knee/back/cough/it ~ bothering/bugging/annoying, pain/bleeding/cough/ringing/itching ~ stop, end of
    pain/tooth/knee/back/cough/it ~ not (stop) bother*/bugging, got/saw/read/sent your/the/a/my text/message/reminder
    drop off, $/and i/they/you (do/did) not/never text/message/contact/send, tired/sick of waiting
    i will stop bugging/bothering/texting/messaging, unsub* from my
    am/are/have/been not (been) getting/receiving (any/of/your/the/my) text*/messag*/remind*
    you never did, me off this/these medic*/pills/meds
""")
DENIAL = Concept("not/never (want/mean/ask/to/you/me/ever/trying/need/like)")

OPT_OUT = RuleSet(
    concepts=(STOP_SENDING, REFUSE_TO_RECEIVE, REMOVE_ME, MESSAGES, BARE_STOP, ANNOYANCE),
    harmless=HARMLESS,
    denial=DENIAL,
    insistence=FOR_GOOD,
)

SEND_AGAIN = Concept(
    f"""
    opt (me/back) in, resubscribe, re subscribe, sign me back up, sign me up again, put/add me back on/to
    start/resume/restart {CONTACTING}/sending, start/resume/restart {WHICH} {NOTICES}, {NOTICES}/them back on
    turn (back) on {WHICH} {NOTICES}, want/like (to/get/receive) {WHICH} {NOTICES} again/back, can text/message me again
    """,
    DECISIVE,
)
OPT_IN = RuleSet(concepts=(SEND_AGAIN,), harmless=HARMLESS, denial=DENIAL, insistence=FOR_GOOD)

ONE_KIND = "bill/bills/billing/invoice*/statement*/survey*/review*/email*/mail/birthday/voicemail*/payment/balance"
STOP_ONE_KIND = Concept(
    f"""
    stop/quit (sending) {WHICH} (paper) {ONE_KIND}, do not (ever) send {WHICH} (paper) {ONE_KIND}
    no more {ONE_KIND}/calls
    not/longer {REFUSE} (to) {WHICH} (get/receive/paper/phone) {ONE_KIND}/calls, stop/quit calling/emailing/mailing
    stop/quit/not {CONTACTING}/{CONTACT} (me/us) about ~ {ONE_KIND}, $/please do not call/email (me) $/at/any*/again
    stop/quit/not {CONTACTING}/{CONTACT} (me/us) at/so/before/after/on ~ night/early/late/weekend*/sunday*
    """,
    DECISIVE,
)
FEWER = RuleSet(concepts=(STOP_ONE_KIND,), harmless=HARMLESS, denial=DENIAL, insistence=FOR_GOOD)
