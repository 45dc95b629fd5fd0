// Package doctor names the cause behind whatever is wrong with a set-up, and
// proves a sound one with a real connection.
//
// Each check_*.go file defines the codes of one subject and finds their causes.
// The other files are what the checks share:
//
//   - run, exam, progress and commands drive a diagnosis and hold its state;
//   - catalogue, finding and report are its results;
//   - words and evidence describe a cause; fix, remedy and install mend it;
//   - inventory and import say what the scan interpreter can import;
//   - server, trial and prove talk to a running lcp.
package doctor
