namespace Crowdsense;

/// <summary>A sensor, a target or a door of a <see cref="Crowdsense.World"/>.</summary>
public abstract class Member
{
    private protected Member(World world, ulong id) => (World, Id) = (world, id);

    public World World { get; }

    /// <summary>Its number among the sensors and targets, or among the doors. A saved world keeps it.</summary>
    public ulong Id { get; }

    /// <summary>Anything of yours, such as the object that it stands for. It is not saved.</summary>
    public object Tag { get; set; }

    public bool IsRemoved => !double.IsNaN(RemovedAt);

    /// <summary>The world's time when it was removed.</summary>
    internal double RemovedAt = double.NaN;

    /// <summary>Takes it out for good. Those who saw it, and those whom it saw, are lost in the next tick.</summary>
    public void Remove() => World.Remove(this);

    internal abstract void Transfer(Archive archive);
}

/// <summary>Eyes and ears. Its fields may change at any time, and the next tick reads them.</summary>
public sealed class Sensor : Member
{
    public Vector3 Position, Forward = Vector3.UnitZ;

    /// <summary>The top of its view. Zero is the scene's up.</summary>
    public Vector3 Up;

    public float FullFovDegrees, Range;

    /// <summary>With NaN its cone is round.</summary>
    public float VerticalFullFovDegrees = float.NaN;

    /// <summary>The radius within which the angle does not matter.</summary>
    public float Proximity;

    /// <summary>A wider cone, within which it holds on to a target that it has gained.</summary>
    public float HoldFullFovDegrees, HoldRange;

    /// <summary>
    /// The occluders' layers that block it, the targets' categories that it notices, and the kinds of noise.
    /// </summary>
    public uint Mask = uint.MaxValue, Filter = uint.MaxValue, HearingFilter = uint.MaxValue;

    /// <summary>Whether it sees. It hears either way.</summary>
    public bool Enabled = true;

    /// <summary>Its own rates of awareness. With NaN they are the world's.</summary>
    public float Rise = float.NaN, Decay = float.NaN;

    /// <summary>A noise reaches it as far as their two radii together.</summary>
    public float HearingRadius;

    /// <summary>The least that it hears of a noise with a level, in decibels.</summary>
    public float Threshold;

    /// <summary>
    /// The target that it is. It does not see that, is not blocked by its body, and does not hear its noises.
    /// </summary>
    public Target Self;

    internal Sensor(World world, ulong id) : base(world, id) { }

    /// <summary>The strongest noise of the last tick in which it heard any, until it forgets.</summary>
    public LastHeard LastHeard => World.Tracker.LastHeard(Id);

    /// <summary>Writes the targets that it has in sight over a list.</summary>
    public void GetVisibleUnits(List<Target> visible)
    {
        visible.Clear();
        foreach (var contact in World.Tracker.Contacts(Id))
        {
            if (contact.Visible) visible.Add(World.Known<Target>(contact.Target));
        }
    }

    /// <summary>Whether it sees a target, where it last saw it, and how aware of it it is.</summary>
    public Contact ContactWith(Target target) =>
        target.World == World ? World.Tracker.Contact(Id, target.Id)
            : throw new ArgumentException("It is of another world.", nameof(target));

    /// <summary>Writes its view over the lists of a mesh, in the world's coordinates. The triangles face up.</summary>
    public void FillViewMesh(List<Vector3> vertices, List<int> triangles, List<Vector2> uvs = null,
        ViewOptions options = null)
    {
        var view = World.ViewOf(this, options);
        Fill(vertices, view.Vertices);
        Fill(triangles, view.Triangles);
        if (uvs != null) Fill(uvs, view.Uvs);
    }

    internal override void Transfer(Archive it)
    {
        it.Value(ref Position).Value(ref Forward).Value(ref Up).Value(ref FullFovDegrees).Value(ref Range);
        it.Value(ref VerticalFullFovDegrees).Value(ref Proximity).Value(ref HoldFullFovDegrees).Value(ref HoldRange);
        it.Value(ref Mask).Value(ref Filter).Value(ref HearingFilter).Value(ref Enabled).Value(ref Rise).Value(ref Decay);
        it.Value(ref HearingRadius).Value(ref Threshold).Link(World, ref Self);
    }

    static void Fill<T>(List<T> list, ReadOnlySpan<T> values)
    {
        list.Clear();
        foreach (var value in values) list.Add(value);
    }
}

/// <summary>Something that may be seen. Its fields may change at any time, and the next tick reads them.</summary>
public sealed class Target : Member
{
    public Vector3 Position;

    /// <summary>Turns its points.</summary>
    public Quaternion Rotation = Quaternion.Identity;

    /// <summary>
    /// It is seen when any of these is. They count from its position, which serves if there are none.
    /// </summary>
    public Vector3[] Points;

    /// <summary>Nobody sees it while it is hidden. They still remember it, and its body still blocks.</summary>
    public bool Hidden;

    /// <summary>The categories that it is in, one bit each.</summary>
    public uint Category = 1;

    /// <summary>An upright capsule that blocks sight, and how far its tips are under and over the position.</summary>
    public float BodyRadius, BodyBelow, BodyAbove;

    /// <summary>Scales the range at which it is seen, and how fast others become aware of it.</summary>
    public float RangeFactor = 1, Conspicuity = 1;

    /// <summary>Its row in the latest tick, and that of the sensor that it is.</summary>
    internal uint Row = Library.Nobody, SensorRow = Library.Nobody;

    internal Target(World world, ulong id) : base(world, id) { }

    internal override void Transfer(Archive it)
    {
        it.Value(ref Position).Value(ref Rotation).Array(ref Points).Value(ref Hidden).Value(ref Category);
        it.Value(ref BodyRadius).Value(ref BodyBelow).Value(ref BodyAbove).Value(ref RangeFactor).Value(ref Conspicuity);
    }
}

/// <summary>An occluder that can be moved, switched off and removed.</summary>
public sealed class Door : Member
{
    Placement placement;
    bool enabled = true;

    internal Door(World world, ulong id) : base(world, id) { }

    /// <summary>Where it stands, relative to how it was added.</summary>
    public Placement Placement
    {
        get => placement;
        set
        {
            World.Scene.Place(Id, value);
            placement = value;
        }
    }

    /// <summary>Whether it blocks sight and sound.</summary>
    public bool Enabled
    {
        get => enabled;
        set
        {
            World.Scene.SetEnabled(Id, value);
            enabled = value;
        }
    }

    internal override void Transfer(Archive it)
    {
        var (map, rotation, position) = placement.Parts;
        it.Value(ref map).Value(ref rotation).Value(ref position).Value(ref enabled);
        placement = new Placement(map, rotation, position);
    }
}

/// <summary>A noise that sounds for one tick.</summary>
public struct Noise
{
    public Vector3 Position;

    /// <summary>It reaches a sensor as far as their two radii together.</summary>
    public float Radius;

    /// <summary>Its kind, as one or more bits.</summary>
    public uint Kind;

    /// <summary>Who made it, if anyone.</summary>
    public Target Source;

    /// <summary>The side on which it sounds, if it is on a wall or a floor.</summary>
    public Vector3 Forward;

    /// <summary>Its level in decibels at 1 m, which then counts in place of the radii.</summary>
    public float? Level;

    public Noise(Vector3 position, float radius, uint kind = 1, Target source = null) : this() =>
        (Position, Radius, Kind, Source) = (position, radius, kind, source);
}

/// <summary>A noise as one sensor hears it.</summary>
public readonly struct HeardNoise
{
    internal HeardNoise(Noise noise, float strength, Vector3 origin) =>
        (Noise, Strength, ApparentOrigin) = (noise, strength, origin);

    public Noise Noise { get; }

    /// <summary>From 1 at the noise down to 0 at the end of its reach.</summary>
    public float Strength { get; }

    /// <summary>Where it seems to come from: its route's last bend, or the noise itself.</summary>
    public Vector3 ApparentOrigin { get; }
}
