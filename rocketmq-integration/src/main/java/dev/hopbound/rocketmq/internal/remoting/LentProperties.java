package dev.hopbound.rocketmq.internal.remoting;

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
 * Stands in the place of a message's map while sends have a {@link Loan} on it. A lending thread reads its own edit, every
 * other thread reads the application's map, and every write reaches the application's map.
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

    private Map<String, String> seen() {
        Loan loan = loanOfThisThread();
        return loan == null || loan.returned ? own : loan.edited;
    }

    /** This is what the client's encoder calls. */
    @Override
    public Set<Map.Entry<String, String>> entrySet() {
        Loan loan = loanOfThisThread();
        if (loan == null) {
            return own.entrySet();
        }
        loan.listed();
        return loan.edited.entrySet();
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super String> action) {
        entrySet().forEach(entry -> action.accept(entry.getKey(), entry.getValue()));
    }

    @Override
    public Object clone() {
        return own.getClass() == HashMap.class ? new HashMap<>(seen()) : new LinkedHashMap<>(seen());
    }

    /** Java's serialization and Hessian call it. */
    Object writeReplace() {
        return seen() == own ? own : clone();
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
        return seen().containsKey(key);
    }

    @Override
    public boolean containsValue(Object value) {
        return seen().containsValue(value);
    }

    @Override
    public @Nullable String get(Object key) {
        return seen().get(key);
    }

    @Override
    public String getOrDefault(Object key, String otherwise) {
        return seen().getOrDefault(key, otherwise);
    }

    @Override
    public @Nullable String put(String key, String value) {
        return seen().put(key, value);
    }

    @Override
    public void putAll(Map<? extends String, ? extends String> more) {
        seen().putAll(more);
    }

    @Override
    public @Nullable String putIfAbsent(String key, String value) {
        return seen().putIfAbsent(key, value);
    }

    @Override
    public @Nullable String remove(Object key) {
        return seen().remove(key);
    }

    @Override
    public boolean remove(Object key, Object value) {
        return seen().remove(key, value);
    }

    @Override
    public @Nullable String replace(String key, String value) {
        return seen().replace(key, value);
    }

    @Override
    public boolean replace(String key, String expected, String value) {
        return seen().replace(key, expected, value);
    }

    @Override
    public void replaceAll(BiFunction<? super String, ? super String, ? extends String> function) {
        seen().replaceAll(function);
    }

    @Override
    public String computeIfAbsent(String key, Function<? super String, ? extends String> function) {
        return seen().computeIfAbsent(key, function);
    }

    @Override
    public String computeIfPresent(String key, BiFunction<? super String, ? super String, ? extends String> function) {
        return seen().computeIfPresent(key, function);
    }

    @Override
    public String compute(String key, BiFunction<? super String, ? super String, ? extends String> function) {
        return seen().compute(key, function);
    }

    @Override
    public String merge(
            String key, String value, BiFunction<? super String, ? super String, ? extends String> function) {
        return seen().merge(key, value, function);
    }

    @Override
    public void clear() {
        seen().clear();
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
