package skill

import "github.com/skillwright/skillwright/libs/tokens"

// Tiers counts the tokens of a skill by when a client loads them.
type Tiers struct {
	// Catalog is the name and the description, which are in every conversation.
	Catalog int `json:"catalog"`
	// Activation is the entry's body, which is loaded when the skill is used.
	Activation int `json:"activation"`
	// OnDemand is every other text file, which the agent reads if it needs to.
	OnDemand int `json:"on_demand"`
}

// tiers counts the tokens of s, whose files are given.
func (s *Skill) tiers(list []file) (*Tiers, error) {
	t := &Tiers{
		Catalog:    tokens.Count(s.Name) + tokens.Count(s.Description),
		Activation: tokens.Count(s.doc.body),
	}
	for _, f := range list {
		if f.path == s.Entry || f.path == configName {
			continue
		}
		data, err := s.files.read(f)
		if err != nil {
			return nil, err
		}
		if text, err := decode(f.path, data); err == nil { // An image or a font has no tokens.
			t.OnDemand += tokens.Count(text)
		}
	}
	return t, nil
}
