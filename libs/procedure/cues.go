package procedure

// Parts of cues.
const (
	negation   = `(?:\b(?:never|do not|don['’]t|must not|mustn['’]t|should not|shouldn['’]t|may not|cannot|can['’]t)\b|不要|禁止|不得|切勿|严禁|不能|不可)`
	failure    = `(?:\b(?:fail\w*|errors?|red|broken|breaks?|non-?zero|not pass\w*)\b|n['’]t pass|失败|报错|不通过)`
	success    = `(?:pass(?:es|ed|ing)?|succeeds?|succeeded|green)`
	goAhead    = `(?:\b(?:approv\w+|confirm\w*|permission|consent|sign-?off|go-ahead|asking|ok)\b|确认|同意|批准)`
	amount     = `(\d{1,3}|once|twice|one|two|three|four|five|ten)`
	changeVerb = `write|update|edit|fix|implement|change|bump|add|create|refactor|modify|remove|delete|rename|apply|generate|make|set|move|replace|draft|migrate|resolve|address|document|record|save|append|fill|clean`
	tellVerb   = `report|summari[sz]e|tell|present|show|announce|explain|print|output|respond|reply|inform|return|share|notify`
	otherVerb  = `run|execute|use|call|invoke|check|verify|confirm|ask|read|review|find|search|look|identify|determine|gather|collect|inspect|open|start|stop|wait|test|build|install|deploy|publish|push|commit|tag|merge|ensure|validate|list|get|fetch|load|choose|pick|select|decide|understand|analy[sz]e|plan|propose|prepare|configure|follow|keep|avoid|repeat|re-?run|reproduce|locate|detect|explore|compare|include|send|submit|upload|download|lint|format|finish|offer|consider|prefer|scope|recheck|authenticate|obtain|handle|stage|ship|compile|upgrade|investigate|dispatch|complete`
	lead       = `^[^\pL§]*(?:(?:first|then|next|now|finally|lastly|always|also|please|afterwards)\b,? )*`
)

// Cues of layout.
var (
	stepLabel        = newCue(`^[^\pL\d]*(?:(?:step|phase|stage|步骤|阶段)\s*(\d{1,3})(?:\.\d+)?[a-z]?|第\s*([\d一二三四五六七八九十]+)\s*(?:步|阶段))\s*[.:：)、—–-]*\s*`)
	numberLabel      = newCue(`^(\d{1,3})[.):、]\s*`)
	stepColumn       = newCue(`^(?:step|stage|phase|check|gate|步骤)$`)
	procedureHeading = newCue(`\b(?:steps?|workflow|process|procedure|instructions|checklist|runbook|playbook|phases|how to|what to do)\b|流程|步骤|清单`)
	asideHeading     = newCue(`\b(?:examples?|when to|mistakes|pitfalls|tips|principles|options?|references?|resources|troubleshooting|red flags|anti-?patterns?|patterns?|faq|best practices|rationalizations|roll ?back|recovery|contents|triggers|notes|features|alternatives?)\b|示例|常见|参考|原则`)
	rulesHeading     = newCue(`\b(?:rules|guidelines|constraints|requirements|prerequisites)\b|规则`)
	checksHeading    = newCue(`^[^\pL]*(?:(?:unit|final|required|run|running|the) )*(?:tests?|testing|checks?|verify|verification|validate|validation|quality gates?|definition of done|done when|acceptance criteria|after (?:\w+ ){0,2}(?:changes?|editing)|before (?:you )?finish(?:ing)?|when (?:you are )?(?:done|finished)|测试|验证)(?: (?:and \w+|your \w+|the \w+))?[^\pL]*$`)
	// task is a heading that names one of the things that a skill can be asked for: "Add a migration".
	task = newCue(`^[^\pL]*\w+ an? `)
)

// Cues of mood.
var (
	imperative = newCue(lead + `(?:(?:` + changeVerb + `|` + tellVerb + `|` + otherVerb + `)\b|§|先|运行|执行|检查|创建|提交|确认|验证|编写|读取|使用|更新|推送|修改)`)
	modal      = newCue(`\b(?:must|should|shall|never|always|do not|don['’]t|cannot|only|needs? to|have to|has to|required|make sure|be sure)\b|必须|不要|禁止|不得|务必|应该|需要`)
	describing = newCue(`^[^\pL§]*(?:this|that|it|these|those|note|notes|why|because|ci (?:will|runs|also)|the §|§ (?:is|are|will|does|can|has|prints|returns|runs|shows|creates))\b`)
	changing   = newCue(lead + `(?:(?:` + changeVerb + `)\b|编写|修改|更新|修复|实现|重构)`)
	makingSure = newCue(`\bmake (?:sure|certain)\b`)
	telling    = newCue(lead + `(?:(?:` + tellVerb + `)\b|汇报|总结|报告)`)
	ordersRun  = newCue(`\b(?:run|re-?run|execute|call|invoke)\b|运行|执行|^§$`)
	mustPass   = newCue(`\b(?:must|ha(?:s|ve) to|needs? to|should|make sure|ensure|until|verify|confirm)\b[^;]{0,40}\b` + success + `\b|§ (?:is |are )?` + success + `\b|(?:必须|确保).{0,8}通过`)
	// ordersTests opens a step that is about running the tests, whether or not it says how.
	ordersTests = newCue(lead + `(?:(?:re-?run|run|execute) (?:\S+ ){0,3}(?:tests|test suite|specs)\b|(?:make sure|ensure|verify|confirm|check) (?:\S+ ){0,3}(?:tests|suite) (?:\w+ )?` + success + `|(?:all )?tests must pass|test(?:s|ing)?[.:]?$|(?:运行|执行).{0,4}测试)`)
	verifying   = newCue(`test|verif|check|validat|测试|验证`)
)

// Cues for the words that come right before a code span.
var (
	running    = newCue(`(?:\b(?:run|re-?run|running|execute|executing)\b(?: the)?(?: \w+ )?(?:command|script)?|运行|执行)[ :：]*$`)
	using      = newCue(`\b(?:with|using|via) $`)
	calling    = newCue(`(?:\b(?:call|invoke|calling)\b(?: the)?(?: tool)?|调用) *$`)
	editing    = newCue(lead + `(?:update|edit|add|append|write|record|note|create|更新|修改)`)
	adding     = newCue(lead + `(?:add|append|record|note)\b`)
	editTarget = newCue(`(?:\b(?:update|edit|create|write|to|in|into)|更新|修改)(?: the)? ?$`)
	awaiting   = newCue(`\b(?:before|prior to)(?: you)?(?: run(?:ning)?| call(?:ing)?| us(?:e|ing))? $`)
	inAnAside  = newCue(`\([^()]*$`)
)

// Cues for what an author has left out of backticks. These are matched against the text as written.
var (
	bareTool  = newCue("`[^`]*`|\\b[A-Za-z]\\w*_\\w+")
	bareTests = newCue("`[^`]*`|\\b[Rr]un \"?(?:(?:npm|pnpm|yarn|go|cargo|make|mvn|gradle|dotnet) (?:run )?test(?::\\w+)?|pytest)\\b")
)

// Cues of conditions.
var (
	condition  = newCue(`\b(?:if|unless|when|whenever|in case|otherwise|optional(?:ly)?|as needed|where (?:needed|applicable)|alternatively|alternative|fallback|option \w|on failure|only (?:for|on))\b|如果|若|可选|否则|必要时`)
	permission = newCue(`\b(?:may|can|could|might|consider|prefer(?:red)?|suggest|feel free)\b|\(or\b|可以`)
	// scope opens a text that is only for some projects or purposes: "For a library, …", "To debug, …".
	scope    = newCue(`(?:^[^\pL]*|— )(?:for [^,:§]{1,60}[,:]|on (?:\S+ ){0,2}\S+[,:]|to \w+,)`)
	platform = newCue(`^[^\pL]*(?:node(?:\.js)?|javascript|typescript|python|go|rust|java|ruby|php|\.net|npm|yarn|pnpm|macos|linux|windows|manual)(?: projects?)?(?: \([^)]*\))?\s*(?:[:：|—–]|$)`)
	// idiom holds the uses of those words that put no condition on anything.
	idiom = newCue(`\b(?:see|check|verify|determine|confirm|know|test|find out) if\b|\bso (?:that )?\w+ can\b|\bbefore \w+ (?:can|may)\b|\beven (?:if|when)\b` +
		`|\bfor (?:each|every|all|any|safety)\b|\b(?:not|never) optional\b|\b(?:may not|can['’]t)|\bto (?:verify|check|confirm|validate|finish),|\bon success\b|不可以`)
	// progress is a condition that every good run meets: "when the tests pass", "if the user agrees".
	progress = newCue(`\b(?:only )?(?:if|when|once) (?:[^\s,]+ ){0,5}?(?:` + success + `|done|ready|finished|complete|clean|in place|written|implemented|made|satisfied|compiles|approves?|approved|confirms?|confirmed|agrees?)\b|如果[^，]{0,6}通过`)
	denial   = newCue(`\b(?:not|no|none)\b|n['’]t|[不未没]`)
	// occasion says when the skill, or one of its procedures, is used.
	occasion = newCue(`^[^\pL]*when(?:ever)? (?:asked|you are asked|(?:the|a) user|\w+ing)\b`)
	// onFailure is a trailing "if it fails", which says what to do afterwards.
	onFailure = newCue(`\b(?:if|when|on|unless)\b[^;]*` + failure + `.*|(?:如果|若).*` + failure + `.*`)
	// sequel starts the part of a sentence that says why a command is run, or what comes of it.
	sequel    = newCue(`(?:\b(?:and|then|to)|,) (?:fix|check|verify|make sure|confirm|ensure|see|address|resolve|repeat|retry|report|stop|(?:only )?(?:proceed|continue))\b|\b(?:which|because|so)\b|，(?:确保|如果|若)`)
	example   = newCue(`\be\.g\b|\bsuch as\b|\blike §|\bor (?:the |your )?(?:\S+ )?equivalent\b|\bor similar\b|appropriate\b|\busually\b|\btypically\b|\bexample\b|例如|比如|示例`)
	otherwise = newCue(`^(?:or|alternatively)\b`)
	either    = newCue(`^[\s,)(]*(?:or\b[^§]{0,24}|/|或者?)[\s(]*$`)
)

// Cues of negation.
var (
	prohibiting = newCue(negation)
	negated     = newCue(negation + `|\b(?:avoid|instead of|rather than|no need|skip|without)\b|\bnot $`)
	// insistence is a negation that demands: "never skip", "do not go on without".
	insistence = newCue(negation + `(?: ?(?:be )?(?:skip(?:ped)?|forget|omit|跳过)| (?:continue|proceed|finish|go on|move on) without)`)
	// turn ends the reach of a negation before it.
	turn = newCue(`\b(?:before|prior to|until|unless|only (?:after|if|when|once)|but|instead,)|[,:—] ?(?:just |then |always )?(?:run|use|call) `)
)

// Cues of what is expected of a check.
var (
	expectsFailure = newCue(`\b(?:watch|see|confirm|verify|ensure|make sure|expect)\b[^.;]{0,24}\b(?:fails?|failing|red)\b|\bfailing test\b|\b(?:should|must|will) fail\b|\breproduce\b|(?:看|确认).{0,4}失败`)
	expectsSuccess = newCue(`\b(?:` + success + `|no|not|none|nothing|fix)\b|n['’]t`)
	baseline       = newCue(`\bbaseline\b|\bbefore (?:you )?(?:start|begin|chang|mak|edit|touch)|基线`)
	// thenChanges goes on from a command to a change that is no repair of what it found.
	thenChanges = newCue(`\b(?:then|next|now|finally|afterwards),? (?:update|edit|implement|change|bump|add|create|refactor|modify|write|make the)\b`)
)

// Cues of control.
var (
	asking = newCue(`\b(?:ask|confirm with|check with) (?:the |your )?(?:user|human|maintainer|author)|\bwait for (?:the user|their|an answer)|(?:询问|等待|征得).{0,6}用户`)
	// seekingConsent is a question that the user's first request cannot have answered.
	seekingConsent = newCue(`\b(?:ask|wait for|get|obtain|request|require)\b[^;§]{0,50}` + goAhead +
		`|\b(?:confirm|check) with (?:the |your )?(?:user|human|maintainer|author)|\bask (?:\w+ ){0,2}(?:before|first|whether to)\b|\bwait for the user|征得.{0,6}用户|用户(?:确认|同意)`)
	stopping = newCue(`\b(?:stop|abort|halt|exit|bail)\b|` + negation + ` (?:continue|proceed|go on)|停止|终止`)
	// ifNot opens a sentence with a condition that only denies what came before.
	ifNot    = newCue(`^[^\pL]*(?:if (?:not|(?:it|they|that|this|there) \w+(?: not|n['’]t))|otherwise|否则)[,:，]? ?(?:stop|abort|halt|exit|bail|do not|don['’]t|tell|停止|终止)`)
	fixing   = newCue(`\b(?:fix|retry|re-?run|try again|repeat|until)\b|修复|重试`)
	goingTo  = newCue(`(?:\b(?:(?:go|loop|jump) back to|return to|back to|repeat(?: from)?|restart (?:from|at)|start (?:over|again) (?:from|at)|go to)\s+(?:steps?|phase)\s*|(?:回到|返回)\s*(?:步骤|第)\s*)(\d{1,3})`)
	skipping = newCue(`\b(?:skip|jump|go|proceed|continue)(?: straight| directly| ahead)? to (?:step|phase)\s*(\d{1,3})`)
	// sometimes says, beside a condition, that the step it stands in is not always taken.
	sometimes = newCue(`\bskip this\b|\bskip (?:if|when)\b|\b(?:applies|triggers)(?: only)? (?:if|when)\b|\bthis step is optional|跳过`)
	// waiving takes back the command before it.
	waiving = newCue(`^[^\pL]*(?:this|the (?:check|command))(?: check| command)? is (?:only )?(?:optional|advisory|best[- ]effort|non-blocking)`)
	bound   = newCue(`\b(?:at most|up to|no more than|more than|maximum of|max(?:imum)?|only|after) ` + amount + `\b(?: (?:more |failed )?(times?|attempts?|tries|retries|rounds|iterations))?|最多 ?(\d{1,3}) ?次`)
)

// Cues of rules that hold outside any step.
var (
	forbidding = newCue(negation + `(?: ever)?(?: (?:run|use|call|execute|pass|invoke|do|add)|使用|运行|执行|调用)? ?(?:the )?(§(?:,? ?(?:or|and|nor|/|、|或)? ?§)*|force[- ]push)(?: flag| command| option| tool)?`)
	outright   = newCue(`^[\s.,!)。！]*(?:$|[—–:;(，：]|- |because|since|as it|under any|at all|ever\b|here\b|yourself|manually|in this (?:skill|repo|workflow|project))`)
	// listLead is a heading or a line that each item below it completes.
	listLead  = newCue(`^before |^[^\pL]*(?:never|do not|don['’]t|always)(?: run| use)?:?$`)
	exception = newCue(`\b(?:unless|except|without|only)\b|除非`)
	ordering  = newCue(`\b(?:before|prior to|until|unless|without|only after|only if|only when|only once)\b`)
	approval  = newCue(`^ ?(?:\S+ ){0,3}` + goAhead)
	asides    = newCue(`\([^()]*\)`)
	// narrowing limits a rule to some of the calls of a command, which its name cannot tell apart.
	narrowing = newCue(`\b(?:to|into|on) (?:the )?(?:main|master|prod\w*|shared|protected)\b|\b(?:per|each|secrets?)\b`)
	finishing = newCue(`\b(?:finish\w*|done|complet\w+|claim\w*|declar\w+|report\w* success|stopping|ending|hand\w* (?:back|over|off))\b`)
	insisting = newCue(`\b(?:always|must)\b|必须|务必`)
	everyEdit = newCue(`\bafter (?:every|each|any|all|making|your|you)\b[^;]{0,20}\b(?:change|edit|modif)`)
	anyWrite  = newCue(`\b(?:any|every|all|consequential)\b[^,]{0,24}\b(?:action|change|write|update|modification|operation)|\b(?:actions?|changes?) that\b`)
)

// deeds are the commands that prose calls by a verb.
var deeds = []struct {
	cue
	operation string
}{
	{newCue(`\bcommit(?:s|ting)?\b`), "git commit"},
	{newCue(`\bpush(?:es|ing)?\b`), "git push"},
	{newCue(`\btagging\b|\b(?:you|not|never|n['’]t) tag\b|^tag\b`), "git tag"},
	{newCue(`\b(?:open|creat)\w* (?:a |the |any )?(?:pr|pull request)\b`), "gh pr create"},
}

// ordersDeed opens a step that asks for some of the deeds.
var ordersDeed = newCue(lead + `(?:commit|push|tag|(?:open|create) (?:a|the) (?:pr|pull request))\b`)

// Cues of steps that call tools.
var (
	// sequencing says that all of some calls are made, and not one of them.
	sequencing = newCue(`\b(?:then|after|afterwards|next|both|followed by)\b|§ and (?:call |invoke )?§|然后`)
	// restricting says that some requests are turned down, so that a good run may go no further.
	restricting = newCue(`\b(?:only|unless|deny|refuse|decline|reject|not eligible|not allowed)\b|才能|拒绝`)
)
