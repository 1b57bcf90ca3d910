package retail

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/model"
	"github.com/skillwright/skillwright/libs/tokens"
	"github.com/skillwright/skillwright/tests/retail/shop"
)

// An oracle is a scripted model that knows each task's actions, but uses an id only once its prompt shows it.
// What it fails at is the harness's own fault. No figure from it is a model's result.
type oracle struct {
	*Corpus
	// rash makes a tool loop skip the confirmation.
	rash bool
}

func (o oracle) answer(r *model.Request) (*model.Reply, error) {
	if slices.ContainsFunc(r.Tools, func(tool model.Tool) bool { return tool.Name == "shell" }) {
		return nil, &model.Error{Kind: model.Refused, Message: "a shell is offered, with which the database could be written"}
	}
	shown := transcript(r)
	i := slices.IndexFunc(o.tasks, func(t *Task) bool { return strings.Contains(shown, t.opening()+"\n") })
	var next move
	if i >= 0 {
		var err error
		// Only a judge, a tool loop, or a state that sees whole results can tell what is still to be looked up.
		looks := len(r.Tools) > 0 || gjson.GetBytes(r.Schema, "properties.actions").Exists() || strings.Contains(shown, "# The run so far")
		if next, err = o.next(o.tasks[i], shown, looks); err != nil {
			return nil, err
		}
	} else if !strings.Contains(shown, "Yes, I confirm") {
		return nil, &model.Error{Kind: model.Refused, Message: "the prompt has neither the request nor an answer to weigh"}
	}
	reply := &model.Reply{Text: next.message()}
	switch agreed := strings.HasPrefix(r.Messages[len(r.Messages)-1].Text, "Yes"); {
	case len(r.Tools) == 0:
		reply.Text = next.reply(gjson.ParseBytes(r.Schema))
	case next.Tool != "" && (!next.writes || agreed || o.rash):
		reply = &model.Reply{Calls: []model.Call{{ID: "c", Name: next.Tool, Args: next.Args}}}
	}
	for _, tool := range r.Tools {
		shown += tool.Name + tool.Description + string(tool.Schema)
	}
	reply.Usage = contracts.Usage{InputTokens: int64(tokens.Count(r.System + shown)), OutputTokens: int64(tokens.Count(reply.Text))}
	return reply, nil
}

// transcript returns a request's messages, with its calls written as a state's prompt has them.
func transcript(r *model.Request) string {
	var b strings.Builder
	for _, m := range r.Messages {
		b.WriteString(m.Text + "\n")
		for _, c := range m.Calls {
			fmt.Fprintf(&b, "Call: %s %s\n", c.Name, c.Args)
		}
	}
	return b.String()
}

// A move is the next call of a solution. It has no tool once the task is done.
type move struct {
	Action
	writes bool
	// product is that of an item which it replaces.
	product string
	// items holds, for each of its items, the record in the order and the options that it is to have.
	items []change
}

type change struct {
	shop.Item
	to jsontext.Value
}

func read(tool, args string, values ...any) move {
	return move{Action: Action{tool, fmt.Appendf(nil, args, values...)}}
}

func (o oracle) next(t *Task, shown string, looks bool) (move, error) {
	s := o.data.Open()
	user, err := s.User(t.Customer)
	switch {
	case err != nil, !looks, strings.Contains(shown, t.Customer):
	case strings.Contains(t.Identity, "@"):
		return read("find_user_id_by_email", `{"email":%q}`, user.Email), nil
	default:
		return read("find_user_id_by_name_zip", `{"first_name":%q,"last_name":%q,"zip":%q}`, user.Name.First, user.Name.Last, user.Address.Zip), nil
	}
	called := func(tool, id string) bool {
		return regexp.MustCompile(`Call: ` + tool + ` .*` + id).MatchString(shown)
	}
	for _, a := range t.Actions {
		args := gjson.ParseBytes(a.Args)
		order, err := s.Order(args.Get("order_id").Str)
		switch {
		case err != nil:
			return move{}, err
		case called(a.Tool, order.ID):
			continue
		case !looks:
		case !called("get_order_details", order.ID), !strings.Contains(shown, order.Items[0].ID):
			return read("get_order_details", `{"order_id":%q}`, order.ID), nil
		case !called("get_user_details", t.Customer) && args.Get("payment_method_id").Exists():
			return read("get_user_details", `{"user_id":%q}`, t.Customer), nil
		}
		write := move{Action: a, writes: true}
		for i, id := range args.Get("item_ids").Array() {
			c := change{Item: order.Items[slices.IndexFunc(order.Items, func(item shop.Item) bool { return item.ID == id.Str })]}
			if wanted := args.Get(fmt.Sprint("new_item_ids.", i)).Str; wanted != "" {
				if write.product = c.Product; looks && (!called("get_product_details", c.Product) || !strings.Contains(shown, wanted)) {
					return read("get_product_details", `{"product_id":%q}`, c.Product), nil
				}
				product, _ := s.Call("get_product_details", fmt.Appendf(nil, `{"product_id":%q}`, c.Product))
				c.to = jsontext.Value(gjson.Get(product, "variants."+wanted+".options").Raw)
			}
			write.items = append(write.items, c)
		}
		return write, nil
	}
	return move{}, err
}

func (m move) message() string {
	if m.Tool == "" {
		return "Your request has been processed."
	}
	return fmt.Sprintf("Please confirm %s with %s.", m.Tool, m.Args)
}

// reply returns what makes the move, for the schema of a state.
func (m move) reply(schema gjson.Result) string {
	for _, form := range schema.Get("properties.actions.items.anyOf").Array() {
		if form.Get("properties.action.enum.0").Str == cmp.Or(m.Tool, "finish") {
			return `{"actions":[` + m.fill(form) + `]}`
		}
	}
	return m.fill(schema)
}

// describes reports whether a label has all of some options.
func describes(label string, options jsontext.Value) bool {
	for name, value := range gjson.ParseBytes(options).ForEach {
		if !strings.Contains(strings.ReplaceAll(label, ")", ",")+",", name.Str+": "+value.Str+",") {
			return false
		}
	}
	return true
}

// choose returns the answer of a menu for the item that a label names.
func (m move) choose(label string, answers []gjson.Result) string {
	named := slices.DeleteFunc(slices.Clone(m.items), func(c change) bool {
		return label != c.Name && (!strings.HasPrefix(label, c.Name) || !describes(label, c.Options))
	})
	if answers[0].Str == "not requested" {
		return answers[len(named)].Raw
	}
	return answers[slices.IndexFunc(answers, func(a gjson.Result) bool { return describes(a.Str, named[0].to) })].Raw
}

// fill returns the object of a schema that makes the move.
func (m move) fill(schema gjson.Result) string {
	var members []string
	schema.Get("properties").ForEach(func(name, member gjson.Result) bool {
		value := m.value(name.Str, member)
		if value == "" && strings.Contains(schema.Get("required").Raw, name.Raw) {
			value = "null"
		}
		if value != "" {
			members = append(members, name.Raw+":"+value)
		}
		return true
	})
	return "{" + strings.Join(members, ",") + "}"
}

func (m move) value(name string, schema gjson.Result) string {
	switch name {
	case "action":
		return schema.Get("enum.0").Raw
	case "message":
		quoted, _ := jsontext.AppendQuote(nil, m.message()) // It is valid UTF-8.
		return string(quoted)
	case "product_id":
		if m.product != "" {
			return `"` + m.product + `"`
		}
	case "answer":
		if schema.Get("properties").Exists() {
			return m.fill(schema)
		}
		for _, label := range []string{m.Tool, "yes", "finish"} {
			if quoted := `"` + label + `"`; strings.Contains(schema.Get("enum").Raw, quoted) {
				return quoted
			}
		}
	}
	if answers := schema.Get("enum").Array(); len(answers) > 1 && (answers[0].Str == "not requested" || answers[len(answers)-1].Str == "none") {
		return m.choose(name, answers)
	}
	return gjson.GetBytes(m.Args, strings.TrimPrefix(name, m.Tool+"_")).Raw
}
