package dev.hopbound;

import io.opentelemetry.context.Context;

/** The three edits, for rules that hold in each. */
enum Way {
    INJECT,
    BOUND,
    COMPACT;

    <M> Edit edit(HeaderEditor<M> editor, M message) {
        return this == INJECT
                ? editor.inject(Context.root(), message)
                : this == BOUND ? editor.bound(message) : editor.compact(message);
    }
}
