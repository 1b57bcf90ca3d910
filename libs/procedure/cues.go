package procedure

import (
	"regexp"
	"sync"
)

// A cue is a pattern of wording, in English or Chinese, matched against lower-case text in
// which each code span is one § sign. It is compiled when it is first needed.
type cue func() *regexp.Regexp

func newCue(pattern string) cue {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func (c cue) in(text string) bool { return c().MatchString(text) }

// Parts of cues.
const (
	negation   = `(?:\b(?:never|do not|don['’]t|must not|mustn['’]t|should not|shouldn['’]t|may not)\b|不要|禁止|不得|切勿|严禁|不能)`
	failure    = `(?:\b(?:fail\w*|errors?|red|broken|breaks?|non-?zero|not pass\w*|n['’]t pass)\b|失败|报错|不通过)`
	goAhead    = `(?:\b(?:approv\w+|confirm\w*|permission|consent|sign-?off|go-ahead|asking|ok)\b|确认|同意|批准)`
	amount     = `(\d{1,3}|once|twice|one|two|three|four|five|ten)`
	changeVerb = `write|update|edit|fix|implement|change|bump|add|create|refactor|modify|remove|delete|rename|apply|generate|make|set|move|replace|draft|migrate|resolve|address|document|record|save|append|fill|clean`
	tellVerb   = `report|summari[sz]e|tell|present|show|announce|explain|print|output|respond|reply|inform|return|share|notify`
	otherVerb  = `run|execute|use|call|invoke|check|verify|confirm|ask|read|review|find|search|look|identify|determine|gather|collect|inspect|open|start|stop|wait|test|build|install|deploy|publish|push|commit|tag|merge|ensure|validate|list|get|fetch|load|choose|pick|select|decide|understand|analy[sz]e|plan|propose|prepare|configure|follow|keep|avoid|repeat|re-?run|reproduce|locate|detect|explore|compare|include|send|submit|upload|download|lint|format|finish|offer|consider|prefer|scope|recheck|authenticate|obtain|handle`
	lead       = `^[^\pL§]*(?:(?:first|then|next|now|finally|lastly|always|also|please|afterwards)\b,? )*`
)

// Cues of layout.
var (
	stepLabel        = newCue(`^[^\pL\d]*(?:(?:step|phase|stage|步骤|阶段)\s*(\d{1,3})(?:\.\d+)?[a-z]?|第\s*([\d一二三四五六七八九十]+)\s*(?:步|阶段))\s*[.:：)、—–-]*\s*`)
	numberLabel      = newCue(`^(\d{1,3})[.):、]\s*`)
	procedureHeading = newCue(`\b(?:steps?|workflow|process|procedure|instructions|checklist|runbook|playbook|phases|how to|what to do)\b|流程|步骤|清单`)
	asideHeading     = newCue(`\b(?:examples?|when to|mistakes|pitfalls|tips|principles|options?|references?|resources|troubleshooting|red flags|anti-?patterns?|patterns?|faq|best practices|rationalizations|rollback|recovery|contents|triggers|notes|features|alternatives?)\b|示例|常见|参考|原则`)
	rulesHeading     = newCue(`\b(?:rules|guidelines|constraints|requirements|prerequisites)\b|规则`)
)

// Cues of mood.
var (
	imperative = newCue(lead + `(?:(?:` + changeVerb + `|` + tellVerb + `|` + otherVerb + `)\b|§|先|运行|执行|检查|创建|提交|确认|验证|编写|读取|使用|更新|推送)`)
	modal      = newCue(`\b(?:must|should|shall|never|always|do not|don['’]t|cannot|only|needs? to|have to|has to|required|make sure|be sure)\b|必须|不要|禁止|不得|务必|应该|需要`)
	describing = newCue(`^[^\pL§]*(?:this|that|it|these|those|note|notes|why|because|the §|§ (?:is|are|will|does|can|has|prints|returns|runs|shows|creates))\b`)
	changing   = newCue(lead + `(?:(?:` + changeVerb + `)\b|编写|修改|更新|修复|实现|重构)`)
	makingSure = newCue(`\bmake (?:sure|certain)\b`)
	telling    = newCue(lead + `(?:(?:` + tellVerb + `)\b|汇报|总结|报告)`)
	running    = newCue(`(?:\b(?:run|re-?run|running|execute|executing)\b(?: the)?(?: \w+ )?(?:command|script)?|运行|执行)[ :：]*$`)
	ordersRun  = newCue(`\b(?:run|execute|call|invoke)\b|运行|执行|^§$`)
	using      = newCue(`\b(?:with|using|via) $`)
	editing    = newCue(lead + `(?:update|edit|add|append|write|record|note|create|更新|修改)`)
	editTarget = newCue(`(?:\b(?:update|edit|create|write|to|in|into)|更新|修改)(?: the)? ?$`)
	identifier = newCue("`[^`]*`|\\b[A-Za-z]\\w*_\\w+")
	calling    = newCue(`(?:\b(?:call|invoke|calling)\b(?: the)?(?: tool)?|调用) *$`)
)

// Cues of conditions.
var (
	conditional = newCue(`\b(?:if|unless|when|whenever|in case|otherwise|optional(?:ly)?|as needed|where needed|may|can|could|might|consider|prefer(?:red)?|suggest|alternatively|alternative|fallback|option \w|on failure|only for)\b|^[^\pL]*(?:(?:for|on) (?:\S+ ){0,2}\S+[,:]|to \w+,)|如果|若|可选|可以|否则|必要时`)
	// harmless holds uses of those words that put no condition on a command.
	harmless = newCue(`\b(?:see|check|verify|determine|confirm|know|test|find out) if\b|\b(?:only )?(?:if|when|once) (?:\S+ ){0,5}?(?:pass(?:es|ed)?|succeeds?|succeeded|green|done|ready|finished|complete|clean|approves?|approved|confirms?|confirmed|agrees?)\b|\bso (?:that )?\w+ can\b|\beven if\b|\bfor (?:each|every)\b|如果[^，]{0,6}[^不]通过`)
	// onFailure is a trailing "if it fails", which says what to do afterwards.
	onFailure = newCue(`\b(?:if|when|on|unless)\b[^;]*` + failure + `.*|(?:如果|若).*` + failure + `.*`)
	platform  = newCue(`^[^\pL]*(?:node(?:\.js)?|javascript|typescript|python|go|rust|java|ruby|php|\.net|npm|yarn|pnpm|macos|linux|windows|manual)(?: projects?)?(?: \([^)]*\))?\s*(?:[:：|—–]|$)`)
	example   = newCue(`\be\.g\b|\bsuch as\b|\blike §|\bor (?:the |your )?(?:\S+ )?equivalent\b|\bor similar\b|\busually\b|\btypically\b|\bexample\b|例如|比如|示例`)
	negated   = newCue(negation + `|\b(?:avoid|instead of|rather than|no need|skip|without)\b|\bnot $`)
	otherwise = newCue(`^(?:or|alternatively)\b`)
	either    = newCue(`^[\s,)(]*(?:or\b[^§]{0,24}|/|或者?)[\s(]*$`)
	// expectsFailure marks a step whose check is meant to fail.
	expectsFailure = newCue(`\b(?:watch|see|confirm|verify|ensure|make sure)\b[^.;]{0,24}\bfails?\b|\bfailing test\b|\bshould fail\b|\bmust fail\b|\breproduce\b|\bverify red\b|看.{0,4}失败`)
)

// Cues of control.
var (
	asking = newCue(`\b(?:ask|wait for|confirm with|check with|get|obtain|request|require)\b[^;§]{0,50}` + goAhead +
		`|\b(?:ask|confirm with|check with) (?:the |your )?(?:user|human|maintainer|author)|\bwait for (?:the user|their|an answer)|(?:询问|等待|征得).{0,6}用户|用户确认`)
	stopping = newCue(`\b(?:stop|abort|halt|exit|bail)\b|` + negation + ` (?:continue|proceed|go on)|停止|终止`)
	fixing   = newCue(`\b(?:fix|retry|re-?run|try again|repeat|until)\b|修复|重试`)
	goingTo  = newCue(`(?:\b(?:(?:go|loop|jump) back to|return to|back to|repeat(?: from)?|restart (?:from|at)|start (?:over|again) (?:from|at)|go to)\s+(?:steps?|phase)\s*|(?:回到|返回)\s*(?:步骤|第)\s*)(\d{1,3})`)
	skipping = newCue(`\b(?:skip|jump|go|proceed|continue)(?: straight| directly| ahead)? to (?:step|phase)\s*(\d{1,3})`)
	skipThis = newCue(`\bskip (?:this|it)\b|跳过`)
	bound    = newCue(`\b(?:at most|up to|no more than|more than|maximum of|max(?:imum)?|only|after) ` + amount + `\b(?: (?:more |failed )?(times?|attempts?|tries|retries|rounds|iterations))?|最多 ?(\d{1,3}) ?次`)
)

// Cues of rules that hold outside any step.
var (
	forbidding  = newCue(negation + `(?: ever)?(?: (?:run|use|call|execute|pass|invoke|do|add)|使用|运行|执行|调用)? ?(?:the )?(§(?:,? ?(?:or|and|nor|/|、|或)? ?§)*|force[- ]push)(?: flag| command| option| tool)?`)
	outright    = newCue(`^[\s.,!)。！]*(?:$|[—–:;(，：]|- |because|since|as it|under any|at all|ever\b|here\b|yourself|manually|in this (?:skill|repo|workflow|project))`)
	ordering    = newCue(`\b(?:before|prior to|until|unless|without|only after|only if|only when|only once)\b`)
	prohibiting = newCue(negation)
	approval    = newCue(`^ ?(?:\S+ ){0,3}` + goAhead)
	asides      = newCue(`\([^()]*\)`)
	// narrowing limits a rule to some of the calls of a command, which its name cannot tell apart.
	narrowing = newCue(`\b(?:to|into|on) (?:the )?(?:main|master|prod\w*|shared|protected)\b|\b(?:per|each|secrets?)\b`)
	finishing = newCue(`\b(?:finish\w*|done|complet\w+|claim\w*|declar\w+|report\w* success|stopping|ending|hand\w* (?:back|over|off))\b`)
	insisting = newCue(`\b(?:always|must)\b`)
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
