package redact_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"mvdan.cc/sh/v3/syntax"

	"github.com/skillwright/skillwright/libs/redact"
)

var placeholder = regexp.MustCompile(`\[REDACTED:[0-9a-f]{12}\]`)

// masked writes each placeholder as §, as the tables do.
func masked(text string) string { return placeholder.ReplaceAllString(text, "§") }

// noise returns n characters that look random.
func noise(n int) string { return strings.Repeat("a1B2c3D4e5F6g7H8", n)[:n] }

const password = "hunter" + "2x9"

func privateKey(newline string) string {
	return "-----BEGIN RSA " + "PRIVATE KEY-----" + newline + noise(64) + newline + noise(40) + newline + "-----END RSA " + "PRIVATE KEY-----"
}

var tokens = map[string]string{
	"OpenAI":         "sk-" + noise(48),
	"OpenAI project": "sk-" + "proj-" + noise(30) + "_" + noise(30),
	"Anthropic":      "sk-" + "ant-api03-" + noise(90),
	"GitHub":         "ghp" + "_" + noise(36),
	"GitHub fine":    "github" + "_pat_" + noise(22) + "_" + noise(59),
	"GitLab":         "glpat" + "-" + noise(20),
	"AWS":            "AKI" + "A" + strings.ToUpper(noise(16)),
	"Slack":          "xox" + "b-1234567890-" + noise(24),
	"Google":         "AIz" + "a" + noise(35),
	"Stripe":         "sk_" + "live_" + noise(24),
	"npm":            "npm" + "_" + noise(36),
	"Hugging Face":   "hf" + "_" + noise(34),
	"JWT":            "eyJ" + noise(30) + ".eyJ" + noise(50) + "." + noise(43),
	"PEM":            privateKey("\n"),
	"escaped PEM":    privateKey(`\n`),
}

func TestTokensAreKnownByShape(t *testing.T) {
	for name, token := range tokens {
		for _, context := range []string{"§", "use § now", "it is §.", `echo "§" | tee x`, `a\n§`, "(§)", "X=§ make"} {
			text := strings.Replace(context, "§", token, 1)
			if got := masked(redact.Text(text)); got != context {
				t.Errorf("%s: Text(%q) = %q", name, text, got)
			}
		}
	}
}

// contexts give away the secret that stands in for §.
var contexts = []struct{ context, secret string }{
	{"DB_PASSWORD=§", "swordfish"},
	{"DB_PASSWORD=§\nDB_HOST=db", "p@ss&w0rd,x"},
	{"export API_KEY='§' && make", password},
	{`PGPASSWORD="§" psql`, "two words"},
	{"GITHUB_TOKEN=§ gh release create", noise(40)},
	{"aws_secret_access_key = §", noise(20) + "/+" + noise(18)},
	{"aws configure set aws_secret_access_key §", "/" + noise(39)},
	{"db:\n  password: §\n  host: db", "swordfish"},
	{"    12→  client_secret: §\r\n", noise(24)},
	{`password = "§"`, "correct horse battery"},
	{`apiKey := "§"`, noise(12)},
	{`env["AUTH_TOKEN"] = '§'`, noise(12)},
	{"{'password': '§', 'user': 'kim'}", password},
	{"deploy --password § --force", "swordfish"},
	{"deploy --token=§; echo done", password},
	{"deploy --api-key '§'", password},
	{"Server=db;Password=§;User=kim", "swordfish"},
	{"GET /v1?access_token=§&page=2", noise(20)},
	{"token=§&kind=refresh", noise(20)},
	{"My password is §.", password},
	{`curl -H "Authorization: Bearer §" x`, noise(30)},
	{`curl -H 'X-Api-Key: §' x`, noise(30)},
	{`curl -d "{\"password\":\"§\"}" x`, password},
	{"Authorization: Basic §", "a2ltOmh1" + "bnRlcg=="},
	{"Authorization: token §", noise(40)},
	{"curl -sS -u kim:§ x", password},
	{"mysql -u root -p§ app", password},
	{"docker login -u kim -p § registry", password},
	{"git clone https://kim:§@example.com/a.git", "p@ss" + "word1"},
	{"redis://:§@cache:6379", password},
	{`{"password": "§", "user": "kim"}`, password},
	{`{"db":{"clientSecret":"§"}}`, "swordfish"},
	{`{"Authorization":"Bearer §"}`, noise(30)},
	{`{"argv":["deploy","--token","§"]}`, password},
	{`[{"name":"DB_PASSWORD","value":"§"}]`, "swordfish"},
	{`{"stdout":"HOST=db\nPASSWORD=§\nPORT=1"}`, "swordfish"},
	{`{"body":"{\"secret\":\"§\"}"}`, "swordfish"},
}

func TestSecretsAreKnownByContext(t *testing.T) {
	for _, c := range contexts {
		text := strings.Replace(c.context, "§", c.secret, 1)
		if got := masked(redact.Text(text)); got != c.context {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

var harmless = []string{
	"commit 3f786850e387550fdab836ed7e6dc881de23001b",
	"id 123e4567-e89b-12d3-a456-426614174000",
	"max_tokens: 100",
	`{"max_tokens":100,"token":12345678,"token_type":"bearer","next_page_token":"abc123def456","key":"PROJ-1234"}`,
	`{"password":"","secret":null,"has_password":true,"api_key":"<your key>"}`,
	`{"password":{"type":"string","description":"The password"},"error":"x"}`,
	`{"password":"Password is too short"}`,
	`curl -H "Authorization: Bearer $TOKEN" x`,
	`TOKEN=$(cat file) PASSWORD="${PASSWORD}" API_KEY=$KEY run --token "$T"`,
	"token: ${{ secrets.GITHUB_TOKEN }}",
	"id-token: write",
	"${TOKEN:-fallback1}",
	"postgres://kim:$PASSWORD@db/app https://example.com:8080/a@b",
	"token = next_token()",
	"token := lexer.Next()",
	`api_key = os.environ["API_KEY"]`,
	"password = self.password",
	"connect(user=user, password=password)",
	"Client(api_key=key2)",
	"  password: string;",
	"  password: hashedValue,",
	"\tSecret: cfg.Secret,",
	"def sign(self, private_key: ed25519.Ed25519PrivateKey, data):",
	"if token == other1234 {",
	`fmt.Println("Password: ", x, "\n")`,
	`echo "password:" && read -r "answer"`,
	"docker login --password-stdin",
	"Pass the --token flag, or --password PASSWORD.",
	"The password is incorrect.",
	"Invalid token: expired",
	"Use Bearer authentication or Basic authentication.",
	"PWD=/home/kim/app",
	"PRIVATE_KEY=./keys/deploy.pem",
	"API_KEY=your_api_key_here",
	"PASSWORD=********",
	"task-0123456789abcdefghijklmn sk-learn-is-not-a-token-at-all npm_config_user_agent",
	"--- PASS: TestToken (0.00s)\nok  \texample.com/token\t0.003s",
	"src/token:12345678: match",
	"docker run -u 1000:1000 -p 8080:80 app",
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range harmless {
		if got := redact.Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func TestTogether(t *testing.T) {
	tests := []struct {
		name        string
		texts, want []string
	}{
		{
			"a secret is replaced before and after the place that names it",
			[]string{"try " + password, "PASSWORD=" + password, `{"typed":"` + password + `"}`},
			[]string{"try §", "PASSWORD=§", `{"typed":"§"}`},
		},
		{
			"and however JSON escapes it",
			[]string{"PASSWORD='a&b\"c1d'", `["a\u0026b\"c1d"]`},
			[]string{"PASSWORD='§'", `["§"]`},
		},
		{
			"a number becomes a string",
			[]string{`{"password": 90817263}`, "90817263", "1908172635"},
			[]string{`{"password": "§"}`, `"§"`, "1908172635"},
		},
		{
			"a common word is replaced only where it is named",
			[]string{"PASSWORD=test PGPASSWORD=postgres", "go test && psql -U postgres"},
			[]string{"PASSWORD=§ PGPASSWORD=§", "go test && psql -U postgres"},
		},
		{
			"an AWS secret is known by the key id before it",
			[]string{tokens["AWS"] + "," + noise(40)},
			[]string{"§,§"},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var texts []*string
			for i := range tt.texts {
				texts = append(texts, &tt.texts[i])
			}
			if !redact.Together(texts...) {
				t.Error("no change was reported")
			}
			for i, text := range tt.texts {
				if got := masked(text); got != tt.want[i] {
					t.Errorf("text %d = %q, want %q", i, got, tt.want[i])
				}
			}
			if redact.Together(texts...) {
				t.Errorf("a second redaction changed the texts to %q", tt.texts)
			}
		})
	}
}

func TestPlaceholderDependsOnTheSecretAlone(t *testing.T) {
	of := func(text string) string { return placeholder.FindString(redact.Text(text)) }
	for name, token := range tokens {
		member, err := json.Marshal(map[string]string{"api_key": token})
		if err != nil {
			t.Fatal(err)
		}
		want := of(token)
		for _, text := range []string{string(member), "Authorization: Bearer " + token, "TOKEN='" + token + "'"} {
			if got := of(text); got != want {
				t.Errorf("%s: %q gives %s, but the token alone gives %s", name, text, got, want)
			}
		}
	}
	if a, b := of("PASSWORD="+password), of("PASSWORD="+password+"0"); a == b {
		t.Errorf("different secrets both give %s", a)
	}
}

func TestCommandsStillParse(t *testing.T) {
	parse := func(command string) error {
		_, err := syntax.NewParser().Parse(strings.NewReader(command), "")
		return err
	}
	for _, c := range contexts {
		text := strings.Replace(c.context, "§", c.secret, 1)
		if err := parse(redact.Text(text)); err != nil && parse(text) == nil {
			t.Errorf("redacted, %q does not parse: %v", text, err)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, c := range contexts {
		f.Add(strings.Replace(c.context, "§", c.secret, 1))
	}
	for _, token := range tokens {
		f.Add(token)
	}
	for _, text := range harmless {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once := redact.Text(text)
		if twice := redact.Text(once); twice != once {
			t.Errorf("redacting %q again gives %q", once, twice)
		}
		if jsontext.Value(text).IsValid() && !jsontext.Value(once).IsValid() {
			t.Errorf("valid JSON became %q", once)
		}
	})
}

func BenchmarkText(b *testing.B) {
	prose := strings.Repeat("The build finished and every one of the 112 tests ran in under a second.\n", 1000)
	for name, text := range map[string]string{
		"prose":  prose,
		"code":   strings.Repeat(strings.Join(harmless, "\n"), 50),
		"secret": prose + "PASSWORD=" + password,
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redact.Text(text)
			}
		})
	}
}

func ExampleTogether() {
	settings := "DB_PASSWORD=" + "tr0ub4dor"
	command := "psql-login admin " + "tr0ub4dor"
	redact.Together(&settings, &command)
	fmt.Println(settings)
	fmt.Println(command)
	// Output:
	// DB_PASSWORD=[REDACTED:48117c5010de]
	// psql-login admin [REDACTED:48117c5010de]
}
