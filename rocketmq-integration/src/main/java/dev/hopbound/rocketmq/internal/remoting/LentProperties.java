package dev.hopbound.rocketmq.internal.remoting;

import dev.hopbound.internal.trace.TraceParent;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.rocketmq.common.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * Stands in the place of a message's map while sends have a {@link Loan} on it. The client's encoder reads the edit of its
 * thread. To everyone else this is the application's map, except that a later hook can ask for {@code traceparent} by
 * name. So nothing that a hook copies or computes can carry this send's fields to another.
 *
 * <p>It extends the JDK's map only so that it can be cast to one, and holds no entry itself.
 */
@SuppressWarnings("serial") // It is written as the JDK map that it stands for.
final class LentProperties extends LinkedHashMap<String, String> {
    final transient Map<String, String> own;

    /** The newest loan. The list changes under the loans' lock, and is read without it. */
    private transient volatile @Nullable Loan loans;

    /** For a serializer that notes a map's class, and makes another to read it back. */
    LentProperties() {
        this(new HashMap<>());
    }

    LentProperties(Map<String, String> own) {
        this.own = own;
    }

    static Map<String, String> unwrap(Map<String, String> properties) {
        return properties instanceof LentProperties ? ((LentProperties) properties).own : properties;
    }

    void add(Loan loan) {
        loan.next = loans;
        loans = loan;
    }

    void drop(Loan loan) {
        if (loans == loan) {
            loans = loan.next;
        }
        for (Loan each = loans; each != null; each = each.next) {
            if (each.next == loan) {
                each.next = loan.next;
            }
        }
    }

    /** Another message can have taken this view for its map, and has no loan on it. */
    boolean isLentTo(Message message) {
        Loan loan = loans;
        while (loan != null && (loan.returned || loan.get() != message)) {
            loan = loan.next;
        }
        return loan != null;
    }

    private @Nullable Loan loanOfThisThread() {
        Loan loan = loans;
        while (loan != null && loan.thread != Thread.currentThread()) {
            loan = loan.next;
        }
        return loan;
    }

    /** Returns this thread's edit, if it has one. */
    private Map<String, String> lent() {
        Loan loan = loanOfThisThread();
        return loan == null || loan.returned ? own : loan.edited;
    }

    /** Returns the same, unless a hook may be the reader. */
    private Map<String, String> seen() {
        Loan loan = loanOfThisThread();
        return loan == null || loan.returned || loan.isAmongHooks() ? own : loan.edited;
    }

    private Map<String, String> mapFor(Object key) {
        return TraceParent.KEY.equals(key) ? lent() : seen();
    }

    /** This is what the client's encoder calls. */
    @Override
    public Set<Map.Entry<String, String>> entrySet() {
        Loan loan = loanOfThisThread();
        return loan != null && loan.listed() ? loan.edited.entrySet() : own.entrySet();
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super String> action) {
        entrySet().forEach(entry -> action.accept(entry.getKey(), entry.getValue()));
    }

    @Override
    public Object clone() {
        return own.getClass() == HashMap.class ? new HashMap<>(own) : new LinkedHashMap<>(own);
    }

    /** Java's serialization and Hessian call it. */
    Object writeReplace() {
        return own;
    }

    @Override
    public int size() {
        return seen().size();
    }

    @Override
    public boolean isEmpty() {
        return seen().isEmpty();
    }

    @Override
    public boolean containsKey(Object key) {
        return mapFor(key).containsKey(key);
    }

    @Override
    public boolean containsValue(Object value) {
        return seen().containsValue(value);
    }

    @Override
    public @Nullable String get(Object key) {
        return mapFor(key).get(key);
    }

    @Override
    public @Nullable String getOrDefault(Object key, String otherwise) {
        return containsKey(key) ? get(key) : otherwise;
    }

    @Override
    public @Nullable String put(String key, String value) {
        return lent().put(key, value);
    }

    @Override
    public void putAll(Map<? extends String, ? extends String> more) {
        more.forEach(this::put);
    }

    @Override
    public @Nullable String putIfAbsent(String key, String value) {
        return own.putIfAbsent(key, value);
    }

    @Override
    public @Nullable String remove(Object key) {
        return lent().remove(key);
    }

    @Override
    public boolean remove(Object key, Object value) {
        return own.remove(key, value);
    }

    @Override
    public @Nullable String replace(String key, String value) {
        return own.replace(key, value);
    }

    @Override
    public boolean replace(String key, String expected, String value) {
        return own.replace(key, expected, value);
    }

    @Override
    public void replaceAll(BiFunction<? super String, ? super String, ? extends String> function) {
        own.replaceAll(function);
    }

    @Override
    public String computeIfAbsent(String key, Function<? super String, ? extends String> function) {
        return own.computeIfAbsent(key, function);
    }

    @Override
    public String computeIfPresent(String key, BiFunction<? super String, ? super String, ? extends String> function) {
        return own.computeIfPresent(key, function);
    }

    @Override
    public String compute(String key, BiFunction<? super String, ? super String, ? extends String> function) {
        return own.compute(key, function);
    }

    @Override
    public String merge(
            String key, String value, BiFunction<? super String, ? super String, ? extends String> function) {
        return own.merge(key, value, function);
    }

    @Override
    public void clear() {
        own.clear();
    }

    @Override
    public Set<String> keySet() {
        return seen().keySet();
    }

    @Override
    public Collection<String> values() {
        return seen().values();
    }
}
