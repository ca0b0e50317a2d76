"""Words that carry grammar rather than subject: articles, pronouns, prepositions, conjunctions and auxiliary verbs."""

_ENGLISH = """
a an the this that these those each every either neither some any no all both few many much more most other another
such own same
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
it its itself they them their theirs themselves who whom whose which what whoever whatever
about above across after against along among around at before behind below beside between beyond by down during for from
in inside into near of off on onto out outside over per since through to toward towards under until up upon via with
within without
and or but nor so yet if because although though while whereas whether unless as than
am is are was were be been being have has had having do does did doing can cannot could may might must shall should will
would
not also again already just only even ever very too quite rather then there here when where why how now however thus
therefore
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's they're
they've they'd they'll that's there's what's isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't
can't couldn't shouldn't won't wouldn't
s t d m ll re ve isn aren wasn weren hasn haven hadn don doesn didn couldn shouldn wouldn
"""
_POLISH = """
ja mnie mi mną ty ciebie cię tobie ci tobą on jego go niego jemu mu niemu nim ona jej niej ją nią ono je nie my nas nam
nami wy was wam wami oni one ich nich im nimi się siebie sobie sobą
mój moja moje moi mojego mojej mojemu moim moją moich moimi twój twoja twoje twoi twojego twojej twojemu twoim twoją
twoich twoimi swój swoja swoje swoi swojego swojej swojemu swoim swoją swoich swoimi nasz nasza nasze nasi naszego
naszej naszemu naszym naszą naszych naszymi wasz wasza wasze wasi waszego waszej waszemu waszym waszą waszych waszymi
ten ta to te tego tej temu tym tę tą tych tymi tamten tamta tamto taki taka takie tacy takiego takiej takim taką takich
który która które którzy którego której któremu którym którą których którymi jaki jaka jakie jakiego jakiej jakim jaką
jakich kto kogo komu kim co czego czemu czym ktoś coś nikt nic każdy każda każde wszyscy wszystko wszystkie wszystkich
sam sama samo
bez dla do ku między na nad o obok od oprócz po pod podczas poza przeciw przed przez przy u w we według wobec wśród z za
ze
a aby albo ale ani aż bo bowiem by choć chociaż czy czyli dlatego gdy gdyby gdyż i iż jak jako jednak jeśli jeżeli lecz
lub natomiast niż oraz ponieważ więc zaś zatem że żeby
być jestem jesteś jest jesteśmy jesteście są byłem byłam był była było byli były będę będziesz będzie będziemy będziecie
będą mieć mam masz ma mamy macie mają miał miała miało mieli miały może można został została zostało zostały
bardzo dlaczego gdzie jeszcze już kiedy nawet niech no również tak także tam też teraz tu tutaj tylko właśnie wtedy
"""

STOP_WORDS = {"english": tuple(_ENGLISH.split()), "polish": tuple(_POLISH.split())}
