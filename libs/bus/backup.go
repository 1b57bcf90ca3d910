package bus

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skillwright/skillwright/contracts"
)

const backupIndex = "backup.json"

// Backup writes Skillwright's streams to w, and returns their sizes. The services may go on meanwhile.
//
// The requests for runs are left out. A run may get further after the backup,
// and an executor that took it up from a restored journal would repeat its effects.
// So are the copies of answers, for which nobody will be waiting.
func (b *Bus) Backup(ctx context.Context, w io.Writer) ([]Size, error) {
	sizes, err := b.Sizes(ctx)
	if err != nil {
		return nil, err
	}
	sizes = slices.DeleteFunc(sizes, func(s Size) bool { return s.Stream == requestStream || s.Stream == answerStream })
	slices.SortStableFunc(sizes, func(a, b Size) int { return backupTurn(a.Stream) - backupTurn(b.Stream) })

	file, index := zip.NewWriter(w), contracts.Backup{Format: contracts.BackupFormat, Time: time.Now().UTC()}
	for _, size := range sizes {
		// A snapshot is compressed already.
		member, err := file.CreateHeader(&zip.FileHeader{Name: size.Stream, Method: zip.Store, Modified: index.Time})
		if err != nil {
			return nil, err
		}
		snapshot, err := b.snapshot(ctx, size.Stream, member)
		if err != nil {
			return nil, fmt.Errorf("backing up the stream %s: %w", size.Stream, err)
		}
		index.Streams = append(index.Streams, *snapshot)
	}
	data, err := contracts.MarshalIndent(index)
	if err != nil {
		return nil, err
	}
	member, err := file.Create(backupIndex)
	if err != nil {
		return nil, err
	}
	if _, err := member.Write(data); err != nil {
		return nil, err
	}
	return sizes, file.Close()
}

// backupTurn orders the streams so that what moves on from one, or is referred to
// in it, is in a later one. So nothing slips between two snapshots, and no reference dangles.
func backupTurn(stream string) int {
	return slices.IndexFunc([]string{eventStream, DeadStream, "KV_", contracts.ArchiveStream, "OBJ_"}, func(prefix string) bool { return strings.HasPrefix(stream, prefix) })
}

// A BackupFile is a backup whose every byte has been checked.
type BackupFile struct {
	contracts.Backup
	zip *zip.ReadCloser
}

// OpenBackup reads a backup through. The caller must close it.
func OpenBackup(name string) (*BackupFile, error) {
	file, err := zip.OpenReader(name)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, err
	}
	if err == nil {
		f := &BackupFile{zip: file}
		if err = f.check(); err == nil {
			return f, nil
		}
		_ = file.Close()
	}
	return nil, fmt.Errorf("%s is damaged, or is no backup of Skillwright's: %w", name, err)
}

func (f *BackupFile) check() error {
	data, err := fs.ReadFile(f.zip, backupIndex)
	if err != nil {
		return err
	}
	index, err := contracts.Decode[contracts.Backup](data, contracts.BackupFormat)
	if err != nil {
		return err
	}
	f.Backup = *index
	for _, s := range f.Streams {
		if !ours(s.Stream) {
			return fmt.Errorf("it holds the stream %q", s.Stream)
		}
		if err := f.read(s, func(r io.Reader) error { _, err := io.Copy(io.Discard, r); return err }); err != nil {
			return fmt.Errorf("%s: %w", s.Stream, err)
		}
	}
	return nil
}

func (f *BackupFile) read(s contracts.Snapshot, use func(io.Reader) error) error {
	member, err := f.zip.Open(s.Stream)
	if err != nil {
		return err
	}
	defer member.Close()
	return use(member)
}

// Close closes the file.
func (f *BackupFile) Close() { _ = f.zip.Close() }

// Restore puts a backup in place of a store that is empty and that nothing else uses.
// If it fails, the store is empty again. Either way, b is of no further use.
func (b *Bus) Restore(ctx context.Context, f *BackupFile) error {
	if err := b.checkVacant(ctx); err != nil {
		return err
	}
	if err := b.deleteStreams(ctx, f.Streams); err != nil {
		return err
	}
	for i, s := range f.Streams {
		if err := f.read(s, func(r io.Reader) error { return b.restoreStream(ctx, s, r) }); err != nil {
			return errors.Join(fmt.Errorf("restoring the stream %s: %w", s.Stream, err), b.deleteStreams(context.WithoutCancel(ctx), f.Streams[:i+1]))
		}
	}
	return nil
}

func (b *Bus) checkVacant(ctx context.Context) error {
	depths, err := b.Backlog(ctx)
	if err != nil {
		return err
	}
	if b.guest || slices.ContainsFunc(depths, func(d Depth) bool { return d.Idle > 0 }) {
		return errors.New("the store is in use: stop the services and other commands, and restore then")
	}
	sizes, err := b.Sizes(ctx)
	if err != nil {
		return err
	}
	for _, s := range sizes {
		if s.Messages > 0 {
			return fmt.Errorf("the store is not empty (%s holds data), and restore overwrites nothing: use a new SKILLWRIGHT_HOME, or a NATS account without Skillwright's streams", s.Stream)
		}
	}
	return nil
}

func (b *Bus) deleteStreams(ctx context.Context, streams []contracts.Snapshot) error {
	for _, s := range streams {
		if err := b.js.DeleteStream(ctx, s.Stream); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return fmt.Errorf("clearing the stream %s: %w", s.Stream, err)
		}
	}
	return nil
}
