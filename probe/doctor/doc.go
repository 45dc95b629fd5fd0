// Package doctor finds the cause of each fault in a set-up, and verifies a
// working one with a real connection.
//
// A check is a function from Evidence to findings. Each check_*.go file defines
// the codes of one subject and registers its checks. The other files are shared:
//
//   - run, evidence, launch, progress and commands drive a diagnosis;
//   - catalogue, finding and report are its results;
//   - fix, fix_install and remedy describe fixes, and fix_line turns them into text;
//   - text and excerpts help to word a cause;
//   - import runs the scan interpreter.
package doctor
