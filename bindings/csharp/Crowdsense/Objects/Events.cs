namespace Crowdsense;

public sealed partial class World
{
    List<Doubt> doubts = new(), earlierDoubts = new();
    Handlers<Action<Sensor, Target>> gained, lost, forgotten;
    Handlers<Action<Sensor, Target, int>> rose, fell;
    Handlers<Action<Sensor, HeardNoise>> heard;
    Handlers<Action<Warning, Member>> warned;

    public event Action<Sensor, Target> Gained { add => gained.Add(value); remove => gained.Remove(value); }

    /// <summary>The target went out of sight, or was hidden, or either of the two was removed.</summary>
    public event Action<Sensor, Target> Lost { add => lost.Add(value); remove => lost.Remove(value); }

    /// <summary>The target has been out of sight for longer than the memory lasts.</summary>
    public event Action<Sensor, Target> Forgotten { add => forgotten.Add(value); remove => forgotten.Remove(value); }

    /// <summary>Awareness rose to the level with this index in <see cref="TrackerSettings.Levels"/>.</summary>
    public event Action<Sensor, Target, int> Rose { add => rose.Add(value); remove => rose.Remove(value); }

    public event Action<Sensor, Target, int> Fell { add => fell.Add(value); remove => fell.Remove(value); }

    public event Action<Sensor, HeardNoise> Heard { add => heard.Add(value); remove => heard.Remove(value); }

    /// <summary>
    /// Something looks wrong, or is left out for a bad value, with the first sensor or target that it is true of. It is
    /// raised once while that lasts. With no handler it goes to standard error.
    /// </summary>
    public event Action<Warning, Member> Warned { add => warned.Add(value); remove => warned.Remove(value); }

    /// <summary>A warning that has been raised, with the set that its row is of, and who was in that row.</summary>
    struct Doubt
    {
        public (WarningKind Kind, int Count, int Row) Warning;
        public string Set;
        public Member Member;
    }

    void RaiseWarnings()
    {
        (doubts, earlierDoubts) = (earlierDoubts, doubts);
        doubts.Clear();
        foreach (var doubt in earlierDoubts)
        {
            // A silent tick does not look at the ears.
            if (frame.Sounds.Count == 0 && doubt.Set == "listeners") doubts.Add(doubt);
        }
        foreach (var warning in warnings.Span)
        {
            var (key, old) = ((warning.Kind, warning.Count, warning.FirstRow), earlierDoubts.Count - 1);
            while (old >= 0 && !Lasts(earlierDoubts[old], key)) old--;
            if (old >= 0)
            {
                doubts.Add(earlierDoubts[old]);
                earlierDoubts.RemoveAt(old);
                continue;
            }
            string text = warning.ToString(), set = text.Split('.', '[')[0];
            doubts.Add(new Doubt { Warning = key, Set = set, Member = MemberAt(set, warning.FirstRow) });
            if (warned.Each.IsEmpty) Console.Error.WriteLine($"crowdsense: {text}");
            Raise(warned, warning, doubts[^1].Member);
        }
    }

    bool Lasts(Doubt doubt, (WarningKind, int, int) warning) =>
        doubt.Warning == warning && doubt.Member == MemberAt(doubt.Set, doubt.Warning.Row);

    Member MemberAt(string set, int row) => set switch
    {
        "noises" => row < frame.Sounds.Count ? frame.Sounds[row].Source : null,
        "targets" => row < frame.Targets.Count ? frame.Targets[row] : null,
        _ => row < frame.Sensors.Count ? frame.Sensors[row] : null,
    };

    void RaiseSightings()
    {
        foreach (var change in events.Span)
        {
            var (sensor, target) = (Known<Sensor>(change.Observer), Known<Target>(change.Target));
            switch (change.Kind)
            {
                case EventKind.Gained: Raise(gained, sensor, target); break;
                case EventKind.Lost: Raise(lost, sensor, target); break;
                case EventKind.Forgotten: Raise(forgotten, sensor, target); break;
                case EventKind.Rose: Raise(rose, sensor, target, change.Index); break;
                case EventKind.Fell: Raise(fell, sensor, target, change.Index); break;
            }
        }
    }

    void RaiseHearings()
    {
        if (heard.Each.IsEmpty || frame.Sounds.Count == 0) return;
        var hearings = perception.Hearings;
        for (int row = 0; !isDisposed && row < frame.Sensors.Count; row++)
        {
            var origins = hearings.ApparentOriginsOf(row);
            for (int nth = 0; nth < hearings.NoisesOf(row).Length; nth++)
            {
                var noise = frame.Sounds[hearings.NoisesOf(row)[nth]];
                var origin = origins.IsEmpty ? noise.Position : origins[nth].ToVector3();
                Raise(heard, frame.Sensors[row], new HeardNoise(noise, hearings.StrengthsOf(row)[nth], origin));
            }
        }
    }

    void Raise<TFirst, TSecond>(Handlers<Action<TFirst, TSecond>> handlers, TFirst first, TSecond second)
    {
        foreach (var handler in handlers.Each)
        {
            try { handler(first, second); }
            catch (Exception exception) { (thrown ??= new()).Add(exception); }
        }
    }

    void Raise(Handlers<Action<Sensor, Target, int>> handlers, Sensor sensor, Target target, int level)
    {
        foreach (var handler in handlers.Each)
        {
            try { handler(sensor, target, level); }
            catch (Exception exception) { (thrown ??= new()).Add(exception); }
        }
    }
}
