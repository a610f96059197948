"""The ways in which English documents name the contract's ideas.

Each is a pattern that matches at the start of a word in lower-case text, so `delet` stands for
"delete", "deleted" and "deletion". They are wide on purpose: a word that is missing here makes a
correct rule look deleted, while one too many only leaves the decision to whoever confirms.
"""

# Things
MANIFEST = r"manifest|ship\.json|(run|ship)[ -]state|(state|progress|checkpoint|run) (file|record)"
THE_MANIFEST = rf"{MANIFEST}|it\b|(the|its|that) (file|json|record|state|cache)"
STEP = r"steps?\b|stages?\b"
EVERY = r"every|each|all\b|any\b"
ARTEFACTS = (
    r"art[ei]fact|output|evidence|deliverable|"
    r"(every|each|all|recorded|listed) (\w+ ){0,2}(file|report|hash|digest|checksum|result)"
)
HASH = r"(re)?hash|digest|checksum|sha\b|sha-?256|fingerprint"
TASK_FILE = r"task_sha256|task (spec|file)"
TEMPORARY = r"te?mp\b|temporar|tempfile|mkstemp|nonce|(scratch|staging|sibling|side) (file|copy)"
PERSON = r"human|operator|person|people|maintainer|someone|somebody|owner|user"
GATE = r"gate|hitl|approv|checkpoint|sign-?off|acceptance"
APPROVAL = (
    r"approv|answer|consent|sign|verdict|authori[sz]|permi|accept|yes\b|go-ahead|grant|decision|"
    r"agree|ok\b|green light"
)
REQUEST = r"requested_at|(request|hitl) time|(recorded|earlier|pending|stored) request"
PRIORITY = r"priorit|urgen|importan|moscow|p0\b"
CREATED = r"creat|old|age\b|earliest|date|longest|filed"
TASK_ID = r"ids?\b|identifier"

# Occasions
AFTER_EACH_STEP = (
    r"(after|following|end of|when(ever)?|(each|every|any) time|once|as soon as|upon|per|between)"
    rf"\b(\W+\w+){{0,8}}?\W+({STEP})|skip.*({STEP})|next step|"
    rf"(each|every|no|a|any) (\S+ ){{0,5}}({STEP}).*(skip|outcome|ends|finish|result|next|boundary)"
)
DIFFERS = (
    r"differ|mismatch|chang|!=|\u2260|disagree|diverg|discrepan|drift|alter|modif|wrong|missing|"
    r"corrupt|tamper|fail|other|another|not\b|no longer|unequal|skew|gone|bad\b|older|newer|"
    r"same|equal|match|identical|off\b|else"
)
LATER = (
    r"later|subsequent|follow|after|onward|downstream|thereafter|succe|from th|remain|rest\b|"
    r"higher|beyond|forward|everything|cascad|to the end|below|behind|tail|(to|through) \d"
)
RESUMING = (
    r"resum|restart|reent|pick\w* (\w+ ){0,3}up|session|(com|came)\w* back|return|interrupt|"
    r"continu|land|carr|crash|recover|wak|reopen|parked"
)
AGAIN = (
    r"again|anew|afresh|fresh|new\b|once more|second time|repeat|renew|from scratch|always|even if|"
    r"regardless|(every|each) (time|resum)|re(ask|request|prompt|confirm|approv|obtain|issue|seek)"
)
DONE = (
    r"done\b|complet|finish|shipped|ships\b|final[ _]acceptance|accepted|succe|"
    r"(second|last|final) (gate|approval|sign)|gate 2"
)
ROUTE_BACK = (
    r"route[d_ -]*back\b|(rout|sen[dt]|go|went|kick|com|hand|push|mov)\w* (\w+ ){0,3}back\b|"
    r"(back|return\w*) (\w+ ){0,2}to ready_to_implement|rework|reject|returned|bounce"
)

# Actions
WRITE = (
    r"(re)?writ|sav|persist|updat|record|flush|stor|refresh|checkpoint|commit|log(s|ged)?\b|note|"
    r"up to date|enter|append|serial"
)
RENAME = r"renam|mv\b|mov(e|ing)|swap|replac|atomic"
VERIFY = (
    r"re(hash|verif|check|comput|calculat|validat|deriv|read|digest)|verif|check|compar|validat|"
    r"confirm|calculat|comput|sha256sum|hash(ed|ing)\b|fresh|again|anew|"
    r"(hash|digest|fingerprint)(es|s)? (every|each|all|the|it|them)\b"
)
INVALIDATE = (
    r"stale|invalid|redo|rerun|(run|execute|do)\w* (\w+ )?(again|over)|repeat|void|reexecut|"
    r"out of date|outdated|discard|reset|suspect|untrust|dirty|taint|rewind|thrown? (away|out)|"
    r"(restart|resume|go back|start again|roll back)\w* (\w+ ){0,2}(from|at|to) (that|there|it)"
)
ORDER = r"order|sort|rank|first|win|tie|high|top|then|pick|select|choos|prefer|before|key|min\b|1st"
STOP = r"stop|halt|paus|abort|escalat|refus|suspend|park"
DELETE = (
    r"delet|remov|rm\b|unlink|discard|eras|drop|clean|purg|thr[oe]w\w* (\w+ ){0,2}(away|out)|wipe|"
    r"destroy|rid of|dispos|go(es)?( away|\W*$)|gone|disappear|clear|toss|bin\b|scrap|expung"
)
KEEP = r"keep|kept|retain|preserv|surviv|stay|remain|leave|left|hold|persist|(lives|hang) on"
ASK = (
    r"(re)?(ask|request(?!ed_at)|prompt|seek|sought|obtain|solicit|confirm|issue|pose)|reapprov|"
    r"(approve|sign off|say yes|decide)\w* again|put the question|"
    r"(fresh|new) (\w+ )?(approval|yes|sign|decision|verdict)"
)
LOOK = (
    r"look|check|search|read|load|see\b|find|inspect|open|consult|test|locat|prob|determin|verif|"
    r"scan|peek|examin|detect|resum|exist|ls\b|cat\b"
)
