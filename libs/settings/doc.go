// Package settings adds Skillwright's hook to the settings of an agent client,
// and takes it out again.
//
// The file belongs to the user. It is edited as a syntax tree that keeps every
// byte (document.go), new entries copy the layout around them, and taking an
// entry out undoes exactly what putting it in did (node.go). Nothing is recorded
// elsewhere: an entry is ours if all that it runs is `skillwright hook` (command.go).
//
// [File.Install] and [File.Uninstall] only read. They return a [Change], which
// can be shown and then applied.
package settings
