package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/tidwall/gjson"

	"github.com/skillwright/skillwright/contracts"
	"github.com/skillwright/skillwright/libs/redact"
)

const (
	maxDeadLetters = 10_000
	// maxDeadData and maxDeadZstd keep a dead letter, in base64, within the payload limit of 1 MiB.
	maxDeadData = 512 << 10
	maxDeadZstd = 750 << 10
	// maxMessage is the largest payload that a NATS server can be set to take.
	maxMessage = 64 << 20
)

// bury publishes msg as a dead letter. It trusts nothing of the message to be valid or short.
func (b *Bus) bury(ctx context.Context, q Queue, msg jetstream.Msg, reason error) error {
	// An outside agent's message comes unredacted, and a dead letter is kept for long.
	data := []byte(redact.Text(string(msg.Data())))
	letter := contracts.DeadLetter{
		Format:      contracts.DeadLetterFormat,
		Correlation: fmt.Sprintf("%.128s", cmp.Or(gjson.GetBytes(data, "correlation").Str, gjson.GetBytes(data, "id").Str)),
		Subject:     msg.Subject(),
		Service:     q.Service,
		Reason:      fmt.Sprintf("%.2000s", redact.Text(reason.Error())),
		Time:        time.Now().UTC(),
		Data:        data,
	}
	if len(data) > maxDeadData {
		if letter.Data, letter.Zstd = nil, zstd.EncodeTo(nil, data); len(letter.Zstd) > maxDeadZstd {
			letter.Data, letter.Zstd, letter.Truncated = data[:maxDeadData], nil, true
		}
	}
	b.Log().Warn().Str("service", q.Service).Str("subject", letter.Subject).Str("correlation", letter.Correlation).Str("error", letter.Reason).Msg("dead letter")
	encoded, err := contracts.Marshal(letter)
	if err != nil {
		return err
	}
	if err := b.send(ctx, contracts.DeadLetterSubject, encoded); err != nil {
		return err
	}
	return b.answers.keep(ctx, letter.Correlation, contracts.DeadLetterSubject, encoded)
}

// A Letter is a stored dead letter. Its Data is never compressed.
type Letter struct {
	// Number is its place among all that there have been.
	Number uint64 `json:"number"`
	contracts.DeadLetter
}

// DeadLetters is the stream of dead letters.
type DeadLetters struct {
	bus    *Bus
	stream jetstream.Stream
}

// DeadLetters opens the dead letters.
func (b *Bus) DeadLetters(ctx context.Context) (*DeadLetters, error) {
	stream, err := b.js.Stream(ctx, DeadStream)
	return &DeadLetters{b, stream}, err
}

// All yields the letters that there were when d was opened, the oldest first. It stops at the first error.
func (d *DeadLetters) All(ctx context.Context) iter.Seq2[*Letter, error] {
	return func(yield func(*Letter, error) bool) {
		last := d.stream.CachedInfo().State.LastSeq
		for next := uint64(1); ; {
			msg, err := d.stream.GetMsg(ctx, next, jetstream.WithGetMsgSubject(contracts.DeadLetterSubject))
			if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && msg.Sequence > last {
				return
			} else if err != nil {
				yield(nil, fmt.Errorf("reading the dead letters: %w", err))
				return
			}
			if next = msg.Sequence + 1; !yield(readLetter(msg), nil) {
				return
			}
		}
	}
}

// Get returns the letter that has a number.
func (d *DeadLetters) Get(ctx context.Context, number uint64) (*Letter, error) {
	msg, err := d.stream.GetMsg(ctx, number)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, fmt.Errorf("there is no dead letter %d", number)
	} else if err != nil {
		return nil, fmt.Errorf("reading the dead letter %d: %w", number, err)
	}
	return readLetter(msg), nil
}

// readLetter makes a letter even of what is none, since anyone may publish on the subject and it must hide no other.
func readLetter(msg *jetstream.RawStreamMsg) *Letter {
	letter, err := contracts.Decode[contracts.DeadLetter](msg.Data, contracts.DeadLetterFormat)
	if err == nil && len(letter.Zstd) > 0 {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxMessage), zstd.WithDecoderConcurrency(1)) // The options are valid.
		defer decoder.Close()
		letter.Data, err = decoder.DecodeAll(letter.Zstd, nil)
		letter.Zstd = nil
	}
	if err != nil {
		letter = &contracts.DeadLetter{Format: contracts.DeadLetterFormat, Subject: msg.Subject, Reason: "not a dead letter: " + err.Error(), Time: msg.Time}
	}
	return &Letter{msg.Sequence, *letter}
}

// Obstacle returns why it would be no use to send the letter's message again, or nil.
func (l *Letter) Obstacle() error {
	if l.Truncated {
		return errors.New("only the start of its message was kept")
	}
	m, err := contracts.DecodeMessage(l.Subject, l.Data)
	if patch, ok := m.(*contracts.SkillPatched); ok && redact.Marked(patch.Diff) {
		return errors.New("its diff was redacted, and would write a placeholder into the skill: send the patch again")
	}
	return err
}

// Retry sends a letter's message again, and then drops the letter. If the message fails again it becomes a new one.
func (d *DeadLetters) Retry(ctx context.Context, l *Letter) error {
	if err := l.Obstacle(); err != nil {
		return fmt.Errorf("the dead letter %d cannot be retried: %w", l.Number, err)
	}
	if err := d.bus.send(ctx, l.Subject, l.Data); err != nil {
		return fmt.Errorf("retrying the dead letter %d: %w", l.Number, err)
	}
	return d.Drop(ctx, l)
}

// Drop removes a letter for good.
func (d *DeadLetters) Drop(ctx context.Context, l *Letter) error {
	if err := d.stream.DeleteMsg(ctx, l.Number); err != nil {
		return fmt.Errorf("dropping the dead letter %d: %w", l.Number, err)
	}
	return nil
}
