namespace Crowdsense;

/// <summary>
/// A world's objects as the columns of one tick. It is a copy, so they may change while the tick runs.
/// </summary>
sealed class Frame
{
    public readonly List<Sensor> Sensors = new();
    public readonly List<Target> Targets = new();
    public readonly List<Noise> Sounds = new();
    public readonly Sight Sight = new(new Observers(), new Targets());
    public readonly Listeners Listeners = new();
    public readonly Noises Noises = new();

    readonly Gatherer<float> numbers = new();
    readonly Gatherer<uint> words = new();
    readonly Gatherer<bool> switches = new();
    readonly Gatherer<ulong> ids = new();
    readonly Gatherer<Vector3> vectors = new();
    readonly List<(Vector3 At, uint Owner)> points = new();

    /// <summary>Fills the columns from the lists.</summary>
    public void Gather()
    {
        for (int row = 0; row < Targets.Count; row++)
        {
            (Targets[row].Row, Targets[row].SensorRow) = ((uint)row, Library.Nobody);
        }
        GatherEyes();
        Sight.Observers.Identity = words.Unless(Library.Nobody, Sensors, it => Of(it, it.Self)?.Row ?? Library.Nobody);
        GatherTargets();
        if (Sounds.Count > 0) GatherSounds();
    }

    public void GatherEyes()
    {
        var eyes = Sight.Observers;
        eyes.Id = ids.Each(Sensors, it => it.Id);
        eyes.Position = vectors.Each(Sensors, it => it.Position);
        eyes.Forward = vectors.Each(Sensors, it => it.Forward);
        eyes.FullFovDegrees = numbers.Each(Sensors, it => it.FullFovDegrees);
        eyes.Range = numbers.Each(Sensors, it => it.Range);
        eyes.Up = vectors.Unless(Vector3.Zero, Sensors, it => it.Up);
        eyes.VerticalFullFovDegrees = numbers.Unless(float.NaN, Sensors, it => it.VerticalFullFovDegrees);
        eyes.Proximity = numbers.Unless(0, Sensors, it => it.Proximity);
        eyes.HoldFullFovDegrees = numbers.Unless(0, Sensors, it => it.HoldFullFovDegrees);
        eyes.HoldRange = numbers.Unless(0, Sensors, it => it.HoldRange);
        eyes.Mask = words.Unless(uint.MaxValue, Sensors, it => it.Mask);
        eyes.Filter = words.Unless(uint.MaxValue, Sensors, it => it.Filter);
        eyes.Enabled = switches.Unless(true, Sensors, it => it.Enabled);
        eyes.Rise = numbers.Unless(float.NaN, Sensors, it => it.Rise);
        eyes.Decay = numbers.Unless(float.NaN, Sensors, it => it.Decay);
    }

    void GatherTargets()
    {
        var seen = Sight.Targets;
        seen.Id = ids.Each(Targets, it => it.Id);
        seen.Position = vectors.Each(Targets, it => it.Position);
        seen.Category = words.Unless(1, Targets, it => it.Hidden ? 0 : it.Category);
        seen.BodyRadius = numbers.Unless(0, Targets, it => it.BodyRadius);
        seen.BodyBelow = numbers.Unless(0, Targets, it => it.BodyBelow);
        seen.BodyAbove = numbers.Unless(0, Targets, it => it.BodyAbove);
        seen.RangeFactor = numbers.Unless(1, Targets, it => it.RangeFactor);
        seen.Conspicuity = numbers.Unless(1, Targets, it => it.Conspicuity);

        points.Clear();
        foreach (var target in Targets)
        {
            ReadOnlySpan<Vector3> own = target.Points;
            if (own.IsEmpty) points.Add((target.Position, target.Row));
            foreach (var point in own)
            {
                points.Add((target.Position + Vector3.Transform(point, target.Rotation), target.Row));
            }
        }
        seen.Points = vectors.Each(points, it => it.At);
        seen.Owner = words.Each(points, it => it.Owner);
    }

    void GatherSounds()
    {
        for (int row = 0; row < Sensors.Count; row++)
        {
            if (Of(Sensors[row], Sensors[row].Self) is { } self) self.SensorRow = (uint)row;
        }
        Listeners.Id = ids.Each(Sensors, it => it.Id);
        Listeners.Identity = words.Each(Sensors, it => Of(it, it.Self)?.SensorRow ?? Library.Nobody);
        Listeners.Position = vectors.Each(Sensors, it => it.Position);
        Listeners.Radius = numbers.Each(Sensors, it => it.HearingRadius);
        Listeners.Filter = words.Unless(uint.MaxValue, Sensors, it => it.HearingFilter);
        Listeners.Threshold = numbers.Unless(0, Sensors, it => it.Threshold);
        Noises.Position = vectors.Each(Sounds, it => it.Position);
        Noises.Forward = vectors.Each(Sounds, it => it.Forward);
        Noises.Radius = numbers.Each(Sounds, it => it.Radius);
        Noises.Kind = words.Each(Sounds, it => it.Kind);
        Noises.Level = numbers.Unless(float.NaN, Sounds, it => it.Level ?? float.NaN);
        Noises.Source =
            words.Each(Sounds, it => it.Source is { IsRemoved: false } source ? source.SensorRow : Library.Nobody);
    }

    /// <summary>The target, if it is in the sensor's world.</summary>
    static Target Of(Sensor sensor, Target target) =>
        target?.World == sensor.World && !target.IsRemoved ? target : null;

    sealed class Gatherer<T> where T : unmanaged, IEquatable<T>
    {
        readonly Buffer<T> buffer = new();

        public Span<T> Each<TRow>(List<TRow> rows, Func<TRow, T> value)
        {
            var values = buffer.Resize(rows.Count);
            for (int row = 0; row < values.Length; row++) values[row] = value(rows[row]);
            return values;
        }

        /// <summary>A column that nobody uses is left out, and then costs the engine nothing.</summary>
        public Column<T> Unless<TRow>(T usual, List<TRow> rows, Func<TRow, T> value)
        {
            var values = Each(rows, value);
            foreach (var each in values)
            {
                if (!each.Equals(usual)) return values;
            }
            return default;
        }
    }
}
