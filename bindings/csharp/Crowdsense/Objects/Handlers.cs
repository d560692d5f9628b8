namespace Crowdsense;

/// <summary>An event's subscribers, kept apart so that one that throws takes nothing from the next.</summary>
struct Handlers<T> where T : Delegate
{
    Delegate all;
    T[] each;

    public ReadOnlySpan<T> Each => each;

    public void Add(T handler) => Set(Delegate.Combine(all, handler));

    public void Remove(T handler) => Set(Delegate.Remove(all, handler));

    void Set(Delegate handlers) =>
        (all, each) = (handlers, handlers == null ? null : Array.ConvertAll(handlers.GetInvocationList(), it => (T)it));
}
