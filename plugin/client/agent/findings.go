package agent

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lcp-configure/config/safetext"
	"lcp-configure/probe/doctor"
	"lcp-configure/probe/proc"
)

var signInFix = doctor.ManualCommand("Sign in to Claude Code", "claude", "auth", "login")

var (
	cliMissing = doctor.Define(doctor.Kind{
		Code: "agent-cli-missing", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "`--agent` needs Claude Code's `claude` command, which was not found.",
	})
	signedOut = doctor.Define(doctor.Kind{
		Code: "agent-not-signed-in", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "Claude Code is not signed in, or its sign-in was refused.",
	})
	notConnected = doctor.Define(doctor.Kind{
		Code: "agent-server-not-connected", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The server did not connect to Claude Code with lcp's tools.",
	})
	nothingToAsk = doctor.Define(doctor.Kind{
		Code: "agent-nothing-to-resolve", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "Doctor proved no scan, so there is no library to ask an agent for.",
	})
	budgetSpent = doctor.Define(doctor.Kind{
		Code: "agent-budget-spent", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The run reached `--max-budget-usd` before the tool answered.",
	})
	turnsSpent = doctor.Define(doctor.Kind{
		Code: "agent-turns-spent", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The run reached `--max-turns` before the tool answered.",
	})
	notCalled = doctor.Define(doctor.Kind{
		Code: "agent-tool-not-called", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The agent ended without calling `resolve_library` for the library.",
	})
	wrongResult = doctor.Define(doctor.Kind{
		Code: "agent-wrong-result", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The agent's call of `resolve_library` failed, or gave another version than the project's.",
	})
	timedOut = doctor.Define(doctor.Kind{
		Code: "agent-timeout", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "The run did not end within `--timeout`.",
	})
	runFailed = doctor.Define(doctor.Kind{
		Code: "agent-run-failed", Severity: doctor.Error, Topic: doctor.TopicClient,
		Meaning: "Claude Code failed for another reason, or wrote more than 10 MB.",
	})
)

// explainFailure names the cause of a run that neither passed nor failed on an event.
func (s *session) explainFailure(run proc.Result) *doctor.Finding {
	subtype := s.final.Get("subtype").Str
	switch {
	case s.wrongResult != "":
		message := fmt.Sprintf("The agent called resolve_library, but did not get %s %s, "+
			"which the project has.", s.Proof.Library, s.Proof.Version)
		return new(wrongResult.Found(message, doctor.RerunWith("doctor", "--library", s.Proof.Library), s.quote(s.wrongResult)))
	case run.Flooded:
		return s.runFailure("Claude Code wrote more than 10 MB, and was stopped.")
	case run.TimedOut:
		return new(timedOut.Found(fmt.Sprintf("Claude Code had not finished after %v, and was stopped.", s.Timeout),
			s.retryFix(func(l *Limits) { l.Timeout *= 2 })))
	case subtype == "error_max_budget_usd":
		return new(budgetSpent.Found(fmt.Sprintf("The budget of $%s was spent before the tool answered.", dollars(s.BudgetUSD)),
			s.retryFix(func(l *Limits) { l.BudgetUSD = max(2*l.BudgetUSD, Cheap.BudgetUSD) })))
	case subtype == "error_max_turns":
		return new(turnsSpent.Found(fmt.Sprintf("The agent reached --max-turns %d before the tool answered.", s.MaxTurns),
			s.retryFix(func(l *Limits) { l.MaxTurns = max(2*l.MaxTurns, Cheap.MaxTurns) })))
	case s.final.Exists() && !s.final.Get("is_error").Bool():
		return new(notCalled.Found(fmt.Sprintf("The agent ended without a result of resolve_library for %s. "+
			"What it said does not count.", s.Proof.Library), s.retryFix(useStrongerModel)))
	case run.StartError != nil:
		return s.runFailure("Claude Code could not start.", run.StartError.Error())
	}
	output := cmp.Or(s.final.Get("result").Str, strings.TrimSpace(run.Stderr), run.Status)
	return s.runFailure("Claude Code ended before the tool answered.", output)
}

func (r *runner) runFailure(message string, output ...string) *doctor.Finding {
	for i, text := range output {
		output[i] = r.quote(text)
	}
	return new(runFailed.Found(message, doctor.ManualCommand("Check Claude Code", "claude", "doctor"), output...))
}

// retryFix is the same run with one limit changed. Dropping the others would raise a budget that the user lowered.
func (r *runner) retryFix(change func(*Limits)) doctor.Fix {
	limits := r.Limits
	change(&limits)
	args := []string{"doctor", "--agent"}
	for _, flag := range []struct{ name, value, fallback, before string }{
		{"--model", limits.Model, Cheap.Model, r.Model},
		{"--max-turns", strconv.Itoa(limits.MaxTurns), strconv.Itoa(Cheap.MaxTurns), strconv.Itoa(r.MaxTurns)},
		{"--max-budget-usd", dollars(limits.BudgetUSD), dollars(Cheap.BudgetUSD), dollars(r.BudgetUSD)},
		{"--timeout", limits.Timeout.String(), Cheap.Timeout.String(), r.Timeout.String()},
	} {
		if flag.value != flag.fallback || flag.value != flag.before {
			args = append(args, flag.name, flag.value)
		}
	}
	return doctor.RerunWith(args...)
}

// useStrongerModel leaves a model that the user chose.
func useStrongerModel(limits *Limits) {
	if limits.Model == Cheap.Model {
		limits.Model = "sonnet"
	}
}

// credentialVariables take precedence over Claude Code's stored sign-in.
var credentialVariables = []string{"ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"}

// signInRefused names the variable in use, if any, since signing in again would not replace it.
func (r *runner) signInRefused() doctor.Finding {
	h := r.survey.Host
	for _, name := range credentialVariables {
		if h.Getenv(name) == "" {
			continue
		}
		fix := doctor.UnsetVariable{Name: name}
		return signedOut.Found("The credential in "+name+" was refused. Correct it, or unset it to use Claude Code's own sign-in.", fix)
	}
	return signedOut.Found("Claude Code's sign-in was refused.", signInFix)
}

var credential = safetext.Pattern(`(?i)sk-ant-[\w-]+|bearer\s+\S+`)

// quote shortens Claude Code's output, and hides a credential that a gateway may have echoed.
func (r *runner) quote(text string) string {
	for _, name := range credentialVariables {
		if value := r.survey.Host.Getenv(name); value != "" {
			text = strings.ReplaceAll(text, value, safetext.Masked)
		}
	}
	return ansi.Truncate(credential().ReplaceAllString(text, safetext.Masked), 800, "…")
}

func dollars(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 64) }
