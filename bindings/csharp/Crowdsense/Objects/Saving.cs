using System.IO;
using System.Linq;
using System.Security.Cryptography;

namespace Crowdsense;

public sealed partial class World
{
    const ulong Signature = 0x5723_4364_776f_7263; // "crowdC#W"
    const int Format = 1;
    const int DigestLength = 32;

    /// <summary>
    /// All of it but handlers and tags: its scene, its objects and their ids, what they remember, and its clock.
    /// </summary>
    public byte[] Save()
    {
        if (isTicking || isRaising)
        {
            throw new InvalidOperationException("Complete the tick first, so that its events are not lost.");
        }
        var archive = new Archive();
        var (signature, format) = (Signature, Format);
        archive.Value(ref signature).Value(ref format);
        Transfer(archive);
        var saved = archive.Stream.ToArray();
        return saved.Concat(Digest(saved, saved.Length)).ToArray();
    }

    /// <summary>A world that goes on exactly as the saved one would.</summary>
    /// <exception cref="InvalidDataException">If the save is damaged, or is in a newer format.</exception>
    public static World Load(byte[] saved, EngineSettings engine = null)
    {
        int length = saved.Length - DigestLength;
        if (length < 12 || BitConverter.ToUInt64(saved) != Signature)
        {
            throw new InvalidDataException("This is not a saved crowdsense world.");
        }
        if (!Digest(saved, length).SequenceEqual(saved.Skip(length)))
        {
            throw new InvalidDataException("The save is damaged, or cut short.");
        }
        if (BitConverter.ToInt32(saved, 8) > Format)
        {
            throw new InvalidDataException("The save is in a newer format: upgrade crowdsense.");
        }
        var world = new World(scene: new SceneSettings { Threads = engine?.Threads }, engine: engine);
        world.Transfer(new Archive(saved, 12, length));
        return world;
    }

    static byte[] Digest(byte[] bytes, int length)
    {
        using var hash = SHA256.Create();
        return hash.ComputeHash(bytes, 0, length);
    }

    void Transfer(Archive it)
    {
        var (level, history, routes) = it.IsLoading ? (null, null, default) : (scene.Save(), perception.Save(), Routes);
        it.Array(ref level).Array(ref history).Value(ref routes).Value(ref time).Value(ref memory).Value(ref nextId);
        Routes = routes;
        if (it.IsLoading) scene.Load(level);
        if (it.IsLoading) perception.Load(history);

        // The targets come first, since the others refer to them.
        var members = known.Values.OrderBy(member => member.Id).ToList();
        Transfer(it, it.IsLoading ? targets : members.OfType<Target>().ToList(), id =>
            Admit(targets, new Target(this, id)));
        Transfer(it, it.IsLoading ? sensors : members.OfType<Sensor>().ToList(), id =>
            Admit(sensors, new Sensor(this, id)));
        Transfer(it, Live(ref doors), id => { doors.Add(new Door(this, id)); return doors[^1]; });
        foreach (var member in known.Values.Where(member => it.IsLoading && member.IsRemoved).OrderBy(member =>
            member.RemovedAt))
        {
            removed.Enqueue(member);
        }

        int count = noises.Count;
        it.Value(ref count);
        for (int i = 0; i < count; i++)
        {
            var noise = it.IsLoading ? default : noises[i];
            float decibels = noise.Level ?? float.NaN;
            it.Value(ref noise.Position).Value(ref noise.Radius).Value(ref noise.Kind).Value(ref noise.Forward);
            it.Value(ref decibels).Link(this, ref noise.Source);
            noise.Level = float.IsNaN(decibels) ? null : decibels;
            if (it.IsLoading) noises.Add(noise);
        }
    }

    static void Transfer<T>(Archive it, List<T> members, Func<ulong, T> add) where T : Member
    {
        int count = members.Count;
        it.Value(ref count);
        for (int i = 0; i < count; i++)
        {
            ulong id = it.IsLoading ? 0 : members[i].Id;
            it.Value(ref id);
            var member = it.IsLoading ? add(id) : members[i];
            it.Value(ref member.RemovedAt);
            member.Transfer(it);
        }
    }
}

/// <summary>
/// Writes values or reads them back, so that one list of fields serves both. All our platforms are little-endian.
/// </summary>
sealed class Archive
{
    public Archive() => Stream = new MemoryStream();

    public Archive(byte[] saved, int start, int end) =>
        (Stream, IsLoading) = (new MemoryStream(saved, start, end - start), true);

    public MemoryStream Stream { get; }

    public bool IsLoading { get; }

    public Archive Value<T>(ref T value) where T : unmanaged => Values(MemoryMarshal.CreateSpan(ref value, 1));

    public Archive Array<T>(ref T[] values) where T : unmanaged
    {
        int length = values?.Length ?? 0;
        Value(ref length);
        if (IsLoading) values = new T[length];
        return Values<T>(values);
    }

    /// <summary>A target, by its id.</summary>
    public Archive Link(World world, ref Target target)
    {
        ulong id = target?.World == world ? target.Id : Library.NoId;
        Value(ref id);
        if (IsLoading) target = world.Known<Target>(id);
        return this;
    }

    Archive Values<T>(Span<T> values) where T : unmanaged
    {
        var bytes = MemoryMarshal.AsBytes(values);
        if (!IsLoading) Stream.Write(bytes);
        else if (Stream.Read(bytes) < bytes.Length) throw new InvalidDataException("The save is cut short.");
        return this;
    }
}
