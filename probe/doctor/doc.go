// Package doctor names the cause behind whatever is wrong with a set-up, and
// proves a sound one with a real connection.
package doctor
