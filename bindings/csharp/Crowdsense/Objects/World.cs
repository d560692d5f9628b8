using System.Runtime.ExceptionServices;

namespace Crowdsense;

/// <summary>
/// Sensors, targets, doors and noises as objects, with a clock and events. Use it from one thread. While a tick is
/// running,
/// objects may be added and their fields changed, and whatever needs the scene or the tracker waits for it.
/// </summary>
public sealed partial class World : IDisposable
{
    readonly Scene scene;
    readonly Perception perception;
    List<Sensor> sensors = new();
    List<Target> targets = new();
    List<Door> doors = new();
    readonly List<Noise> noises = new();

    /// <summary>The sensors and the targets, and those that were removed but may still be in an event.</summary>
    readonly Dictionary<ulong, Member> known = new();
    readonly Queue<Member> removed = new();

    readonly Frame frame = new(), viewer = new();
    readonly Views views = new();
    readonly Buffer<Event> events = new();
    readonly Action run;
    readonly Buffer<Warning> warnings = new();
    Worker worker;
    Exception failure;
    List<Exception> thrown;
    ulong nextId;
    double time, tickTime, memory;
    bool isTicking, isRaising, isDisposed;

    /// <summary>Builds the fixed occluders, which are quicker than doors.</summary>
    public World(
        ReadOnlySpan<Occluder> occluders = default, SceneSettings scene = null, TrackerSettings tracker =
            null, EngineSettings engine = null)
    {
        perception = new Perception(engine, tracker ??= new(), skipBadRows: true);
        this.scene = new Scene(scene, occluders);
        (memory, run) = (tracker.Memory, Run);
        viewer.Sight.Targets.Position = Array.Empty<Vector3>();
    }

    /// <summary>The seconds up to the last tick that was completed.</summary>
    public double Time => time;

    /// <summary>Which noises go round corners. With <see cref="Routes.All"/>, walls stop them too.</summary>
    public Routes Routes { get; set; }

    /// <summary>For haze, smoke and rays.</summary>
    public Scene Scene => Idle().scene;

    public IReadOnlyList<Sensor> Sensors => Live(ref sensors);

    public IReadOnlyList<Target> Targets => Live(ref targets);

    public IReadOnlyList<Door> Doors => Live(ref doors);

    internal Tracker Tracker => Idle().perception.Tracker;

    public Sensor AddSensor(float fullFovDegrees, float range) =>
        Admit(sensors, new Sensor(this, nextId++) { FullFovDegrees = fullFovDegrees, Range = range });

    /// <summary>Adds a target that is seen by these points, which count from its position.</summary>
    public Target AddTarget(params Vector3[] points) => Admit(targets, new Target(this, nextId++) { Points = points });

    /// <summary>Adds an occluder, which may then be moved, switched off and removed.</summary>
    public Door AddDoor(Occluder occluder)
    {
        doors.Add(new Door(this, Scene.Add(occluder)));
        return doors[^1];
    }

    /// <summary>The sensor with an id, or null.</summary>
    public Sensor FindSensor(ulong id) => Known<Sensor>(id) is { IsRemoved: false } sensor ? sensor : null;

    public Target FindTarget(ulong id) => Known<Target>(id) is { IsRemoved: false } target ? target : null;

    /// <summary>Makes a noise in the next tick that begins.</summary>
    public void ApplyNoise(Vector3 position, float radius, uint kind = 1, Target source = null) =>
        ApplyNoise(new Noise(position, radius, kind, source));

    public void ApplyNoise(Noise noise)
    {
        if (noise.Source != null && noise.Source.World != this)
        {
            throw new ArgumentException("Its source is of another world.", nameof(noise));
        }
        noises.Add(noise);
    }

    /// <summary>Moves the clock on, finds who sees and hears what, and raises the events.</summary>
    public void Tick(double seconds)
    {
        Prepare(seconds);
        Run();
        CompleteTick();
    }

    /// <summary>Reads the objects as they are now, and starts a tick on another thread.</summary>
    public void BeginTick(double seconds)
    {
        Prepare(seconds);
        (worker ??= new Worker()).Start(run);
    }

    /// <summary>
    /// Waits for the tick that was begun, if there is one, and raises its events on this thread. If handlers throw, the
    /// other events are raised first.
    /// </summary>
    public void CompleteTick()
    {
        if (!isTicking) return;
        Idle().isTicking = false;
        if (failure is { } cause)
        {
            failure = null;
            ExceptionDispatchInfo.Throw(cause);
        }
        // Each event of one who was removed has been raised once a whole tick has found the memory run out.
        while (removed.TryPeek(out var oldest) && time - oldest.RemovedAt > memory) known.Remove(removed.Dequeue().Id);
        (time, isRaising, thrown) = (tickTime, true, null);
        RaiseWarnings();
        RaiseSightings();
        RaiseHearings();
        isRaising = false;
        if (thrown != null) throw new AggregateException(thrown);
    }

    /// <summary>Waits for a running tick, whose events are dropped, and frees everything.</summary>
    public void Dispose()
    {
        worker?.Dispose();
        (worker, isTicking, isDisposed) = (null, false, true);
        perception.Dispose();
        scene.Dispose();
        views.Dispose();
    }

    /// <summary>It may have been removed.</summary>
    internal T Known<T>(ulong id) where T : Member => known.GetValueOrDefault(id) as T;

    internal void Remove(Member member)
    {
        if (member.IsRemoved || isDisposed) return;
        if (member is Door) Scene.Remove(member.Id);
        else removed.Enqueue(member);
        member.RemovedAt = isTicking ? tickTime : time;
    }

    internal Views ViewOf(Sensor sensor, ViewOptions options)
    {
        viewer.Sensors.Clear();
        viewer.Sensors.Add(sensor);
        viewer.GatherEyes();
        perception.Engine.Views(Scene, viewer.Sight, views, options);
        return views;
    }

    World Idle()
    {
        worker?.Wait();
        return this;
    }

    /// <summary>Removals make a new list, since the caller may be going through the old one.</summary>
    static List<T> Live<T>(ref List<T> members) where T : Member =>
        members.Exists(member => member.IsRemoved) ? members = members.FindAll(member => !member.IsRemoved) : members;

    T Admit<T>(List<T> members, T member) where T : Member
    {
        known.Add(member.Id, member);
        members.Add(member);
        return member;
    }

    static void Copy<T>(List<T> from, List<T> to)
    {
        to.Clear();
        foreach (var item in from) to.Add(item);
    }

    void Prepare(double seconds)
    {
        if (isDisposed) throw new ObjectDisposedException(nameof(World));
        if (isTicking || isRaising) throw new InvalidOperationException("The last tick has not been completed.");
        if (!(seconds >= 0 && double.IsFinite(seconds)))
        {
            throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "They must be finite, and at least 0.");
        }
        Copy(Live(ref sensors), frame.Sensors);
        Copy(Live(ref targets), frame.Targets);
        Copy(noises, frame.Sounds);
        noises.Clear();
        frame.Gather();
        (frame.Noises.Routes, tickTime, isTicking) = (Routes, time + seconds, true);
    }

    void Run()
    {
        try
        {
            bool isSilent = frame.Sounds.Count == 0;
            perception.Tick(tickTime, scene, frame.Sight, isSilent ? null : frame.Listeners, isSilent ? null
                : frame.Noises);
            var changes = perception.Tracker.Events();
            changes.CopyTo(events.Resize(changes.Length));
            var found = perception.Engine.Warnings();
            found.CopyTo(warnings.Resize(found.Length));
        }
        catch (Exception exception)
        {
            failure = exception;
        }
    }
}
