package proc

import "context"

type traceKey struct{}

// WithTrace returns a context under which every command is reported when it
// ends. Reports come from several goroutines.
func WithTrace(ctx context.Context, report func(Result)) context.Context {
	return context.WithValue(ctx, traceKey{}, report)
}

func trace(ctx context.Context, result Result) {
	if report, ok := ctx.Value(traceKey{}).(func(Result)); ok {
		report(result)
	}
}
