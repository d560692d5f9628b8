// crowdsense: who sees whom and who hears what, for large crowds. C99 and C++11. The manual is docs/c.md.
//
// Errors. A call that can fail returns a status, and crowdsense_error_message() says why. A null pointer is an error
// wherever its comment gives it no meaning. An array of no items may be null. Outputs are left as they were on failure,
// unless the function says otherwise; a function that makes a handle sets it to null.
//
// Structs that begin with `size`. Zero the struct, set `size` to its sizeof, and fill in what you need: a zero or null
// field means its default. Any other size is a bad value, so compile with the header of the library that you load.
//
// Handles. Each has a `_new` and a `_free`, which ignores null. A call with a buffer, a `capacity` and a `count` sets
// the count to all that there are, and copies what fits. If not all does, it is CROWDSENSE_STATUS_BAD_LENGTH. With null
// and 0 it only counts.
//
// Lifetimes. The library keeps no pointer of yours after a call returns, but for those in a job system. What you pass
// must be as long as you say, and must not change during the call. A list or a table that points into a handle lives
// until that is next written or freed. Handles do not depend on each other, so free them in any order.
//
// Booleans. Any byte but zero that you give as a bool is true.
//
// Threads. Any thread may use any handle. Calls may run concurrently unless they share a handle that one of them takes
// by a pointer that is not const. So many engines may read one scene, and many threads one sightings, but an engine
// runs one frame at a time, and a scene must not change while it is read. Handles share one pool of threads
// unless they ask for others. A pool ends with its last handle, or by crowdsense_stop_threads(). Handles that use one
// do not survive fork().
//
// Floating point. No result depends on your rounding, flushing or traps, and each call leaves them as they were.
// A job system's functions run in your mode, and a predicate or a visitor in the default one.

#ifndef CROWDSENSE_H
#define CROWDSENSE_H

// Generated from bindings/c/src. To rewrite it: UPDATE_HEADER=1 cargo test -p crowdsense-header

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In a column of indices: no row.
#define CROWDSENSE_NOBODY 4294967295

// As a number of threads: start none, and do the work on the calling thread.
#define CROWDSENSE_THREADS_NONE 4294967295

// The id of nobody.
#define CROWDSENSE_NO_ID UINT64_MAX

// The occluder of a ray that meets a body or nothing.
#define CROWDSENSE_NO_OCCLUDER UINT64_MAX

// How a call went. Later releases may add failures.
typedef enum CrowdsenseStatus {
    // It succeeded.
    CROWDSENSE_STATUS_OK = 0,
    // A pointer that is needed is null.
    CROWDSENSE_STATUS_NULL_POINTER = 1,
    // A value is outside what its field allows.
    CROWDSENSE_STATUS_BAD_VALUE = 2,
    // An array or a result has the wrong number of rows.
    CROWDSENSE_STATUS_BAD_LENGTH = 3,
    // The frame has more pairs than the engine may store.
    CROWDSENSE_STATUS_PAIR_LIMIT = 4,
    // A save is in a newer format.
    CROWDSENSE_STATUS_UNSUPPORTED = 5,
    // The system would not start a thread, or has no memory for the results.
    CROWDSENSE_STATUS_SYSTEM = 6,
    // A bug in the library. Free the handles that the call could write to.
    CROWDSENSE_STATUS_PANIC = 7,
    // The frame was cancelled.
    CROWDSENSE_STATUS_CANCELLED = 8,
    // The tick would leave a tracker with more contacts than it may keep.
    CROWDSENSE_STATUS_CONTACT_LIMIT = 9,
    // The frame's results would take more memory than the engine may use.
    CROWDSENSE_STATUS_MEMORY_LIMIT = 10,
    // Threads cannot be stopped while a call runs on them.
    CROWDSENSE_STATUS_BUSY = 11,
} CrowdsenseStatus;

// What an occluder's points describe.
typedef enum CrowdsenseShape {
    // Triangles over 3D points, open or closed, in any winding.
    CROWDSENSE_SHAPE_MESH = 0,
    // The axis-aligned box between two opposite 3D corners.
    CROWDSENSE_SHAPE_CUBOID = 1,
    // An upright wall along an open line of 2D points, in plan coordinates.
    CROWDSENSE_SHAPE_WALL = 2,
    // Upright walls round closed rings of 2D points, in plan coordinates. With heights it has a floor and a roof.
    CROWDSENSE_SHAPE_POLYGON = 3,
    // All within `radius` of one 3D point. Round shapes become flat faces, at most 1% of the radius inside them.
    CROWDSENSE_SHAPE_SPHERE = 4,
    // All within `radius` of the segment between two 3D points.
    CROWDSENSE_SHAPE_CAPSULE = 5,
    // A closed cylinder of `radius`, between the 3D centres of its two ends.
    CROWDSENSE_SHAPE_CYLINDER = 6,
    // The least convex solid round 3D points that are not all in one plane.
    CROWDSENSE_SHAPE_CONVEX_HULL = 7,
    // Ground as a grid of `heights`, the first of which is at one 2D point, in plan coordinates.
    CROWDSENSE_SHAPE_HEIGHTFIELD = 8,
} CrowdsenseShape;

// How a column's values are stored.
typedef enum CrowdsenseFormat {
    // As the type that the field names.
    CROWDSENSE_FORMAT_NATIVE = 0,
    // As `double` where the field names floats or points. A position is rounded only after its shift by the origin.
    CROWDSENSE_FORMAT_DOUBLE = 1,
} CrowdsenseFormat;

// A coordinate axis. Plan coordinates are the two that are not up, in alphabetical order.
typedef enum CrowdsenseAxis {
    CROWDSENSE_AXIS_DEFAULT = 0,
    CROWDSENSE_AXIS_X = 1,
    CROWDSENSE_AXIS_Y = 2,
    CROWDSENSE_AXIS_Z = 3,
} CrowdsenseAxis;

// An instruction set for the kernels. All give the same results, in the same order.
typedef enum CrowdsenseBackend {
    // The fastest that this processor runs.
    CROWDSENSE_BACKEND_DEFAULT = 0,
    CROWDSENSE_BACKEND_PORTABLE = 1,
    CROWDSENSE_BACKEND_AVX2 = 2,
    CROWDSENSE_BACKEND_AVX512 = 3,
} CrowdsenseBackend;

// The order of each observer's list. Every order is the same on any thread count and back end.
typedef enum CrowdsenseOrder {
    // Whichever is fastest. With `nearest`, nearest first.
    CROWDSENSE_ORDER_ANY = 0,
    // By the target's index.
    CROWDSENSE_ORDER_INDEX = 1,
    // Nearest first, and by index among equals.
    CROWDSENSE_ORDER_DISTANCE = 2,
} CrowdsenseOrder;

// Seen, or the rule that refused a pair. Later releases may add rules.
typedef enum CrowdsenseVerdictKind {
    // The target is in the observer's list.
    CROWDSENSE_VERDICT_KIND_SEEN = 0,
    // The observer is switched off.
    CROWDSENSE_VERDICT_KIND_DISABLED = 1,
    // The target is the observer.
    CROWDSENSE_VERDICT_KIND_ITSELF = 2,
    // The observer's filter has none of the target's categories.
    CROWDSENSE_VERDICT_KIND_FILTERED = 3,
    // The target has no visibility points.
    CROWDSENSE_VERDICT_KIND_HIDDEN = 4,
    // The target is `margin` beyond the range.
    CROWDSENSE_VERDICT_KIND_TOO_FAR = 5,
    // The target is `margin` inside the near range.
    CROWDSENSE_VERDICT_KIND_TOO_NEAR = 6,
    // The target is exactly at the eye, and so in no direction.
    CROWDSENSE_VERDICT_KIND_AT_EYE = 7,
    // The target is `margin` degrees outside the field of view.
    CROWDSENSE_VERDICT_KIND_OUTSIDE_FOV = 8,
    // The target is `margin` behind `occluder`, which the sight line meets at `point`.
    CROWDSENSE_VERDICT_KIND_OCCLUDED = 9,
    // The sight line cuts `margin` deep into the body of target `body`.
    CROWDSENSE_VERDICT_KIND_BEHIND_BODY = 10,
    // The predicate refused the pair.
    CROWDSENSE_VERDICT_KIND_VETOED = 11,
    // The target is visible, but `nearer` others come before it.
    CROWDSENSE_VERDICT_KIND_NOT_NEAREST = 12,
    // A rule that only `text` describes.
    CROWDSENSE_VERDICT_KIND_OTHER = 13,
    // The observer is not awake in this frame.
    CROWDSENSE_VERDICT_KIND_ASLEEP = 14,
    // The target is in another world.
    CROWDSENSE_VERDICT_KIND_OTHER_WORLD = 15,
    // The eye is behind the target's face, or level with it.
    CROWDSENSE_VERDICT_KIND_FACES_AWAY = 16,
    // The sight line's optical depth is `margin` more than the target's contrast. `text` gives both.
    CROWDSENSE_VERDICT_KIND_DIMMED = 17,
    // One of the two is not present.
    CROWDSENSE_VERDICT_KIND_ABSENT = 18,
} CrowdsenseVerdictKind;

// Which noises also travel round the edges of the occluders that muffle.
typedef enum CrowdsenseRoutes {
    // Those that have a level.
    CROWDSENSE_ROUTES_DEFAULT = 0,
    CROWDSENSE_ROUTES_ALL = 1,
    CROWDSENSE_ROUTES_NONE = 2,
} CrowdsenseRoutes;

// What a map holds for each spot. The first six are the measures of its isovist all round.
typedef enum CrowdsenseMeasure {
    CROWDSENSE_MEASURE_AREA = 0,
    CROWDSENSE_MEASURE_PERIMETER = 1,
    CROWDSENSE_MEASURE_OCCLUSIVITY = 2,
    CROWDSENSE_MEASURE_DRIFT = 3,
    CROWDSENSE_MEASURE_MIN_RADIAL = 4,
    CROWDSENSE_MEASURE_MAX_RADIAL = 5,
    // How many other spots it sees.
    CROWDSENSE_MEASURE_CONNECTIVITY = 6,
    // How many of the observers see it.
    CROWDSENSE_MEASURE_COVERAGE = 7,
    // How many of the signs can be read from it.
    CROWDSENSE_MEASURE_SIGNS = 8,
    // The level in dB of the summed power of the noises that it hears, or NaN if it hears none.
    CROWDSENSE_MEASURE_RECEIVED = 9,
} CrowdsenseMeasure;

// Whether a noise is heard, or else the first reason why not. Later releases may add reasons.
typedef enum CrowdsenseAudibility {
    // It is in the listener's list.
    CROWDSENSE_AUDIBILITY_HEARD = 0,
    // The two are in different worlds.
    CROWDSENSE_AUDIBILITY_OTHER_WORLD = 1,
    // The listener made it.
    CROWDSENSE_AUDIBILITY_OWN_NOISE = 2,
    // The listener's filter has no bit of its kind.
    CROWDSENSE_AUDIBILITY_FILTERED = 3,
    // No route is within the radii, or reaches the listener's threshold.
    CROWDSENSE_AUDIBILITY_TOO_FAINT = 4,
    // The other noises drown it out.
    CROWDSENSE_AUDIBILITY_MASKED = 5,
    // One of the two is not present.
    CROWDSENSE_AUDIBILITY_ABSENT = 6,
} CrowdsenseAudibility;

// Which way a scene's axes turn. It decides an observer's right: in scans, in the nearest, and in the uvs of views.
typedef enum CrowdsenseHandedness {
    // As in glTF, Godot and maps.
    CROWDSENSE_HANDEDNESS_RIGHT = 0,
    // As in Unity and Unreal.
    CROWDSENSE_HANDEDNESS_LEFT = 1,
} CrowdsenseHandedness;

// The form of a piece of smoke. It has no default.
typedef enum CrowdsenseSmokeShape {
    // `center`, `radius` and `extinction`. In 2D it is an upright cylinder.
    CROWDSENSE_SMOKE_BALL = 1,
    // `corner`, `opposite` and `extinction`: an axis-aligned box.
    CROWDSENSE_SMOKE_CUBOID = 2,
    // `corner`, `cell_size`, `counts` and `extinctions`: a regular grid, each of whose cells is constant.
    CROWDSENSE_SMOKE_GRID = 3,
} CrowdsenseSmokeShape;

// What changed between an observer and a target.
typedef enum CrowdsenseEventKind {
    // The target came into sight.
    CROWDSENSE_EVENT_KIND_GAINED = 0,
    // The target went out of sight, or either of the two was removed.
    CROWDSENSE_EVENT_KIND_LOST = 1,
    // The target has been out of sight for longer than the memory lasts, or the observer was removed.
    CROWDSENSE_EVENT_KIND_FORGOTTEN = 2,
    // A change that this header has no name for.
    CROWDSENSE_EVENT_KIND_OTHER = 3,
    // Awareness of the target rose to one of the tracker's levels, or past it.
    CROWDSENSE_EVENT_KIND_ROSE = 4,
    // It fell below one, or the target was forgotten while it was not below it.
    CROWDSENSE_EVENT_KIND_FELL = 5,
    // A listener heard a noise, if the tracker reports that. The target is the noise's source, or CROWDSENSE_NO_ID.
    CROWDSENSE_EVENT_KIND_HEARD = 6,
} CrowdsenseEventKind;

// What a warning is about.
typedef enum CrowdsenseWarningKind {
    // One that only its message describes.
    CROWDSENSE_WARNING_KIND_OTHER = 0,
    // Positions in doubles are so far from the scene's origin that they lose their centimetres.
    CROWDSENSE_WARNING_KIND_FAR_FROM_ORIGIN = 1,
    // The fields of view look like radians.
    CROWDSENSE_WARNING_KIND_FOV_IN_RADIANS = 2,
    // A crowd lies in a plane that stands upright in the scene.
    CROWDSENSE_WARNING_KIND_FLAT_ACROSS_UP = 3,
    // An eye is on a surface, and its forward does not say which side it sees.
    CROWDSENSE_WARNING_KIND_EYE_ON_SURFACE = 4,
    // A noise is on a surface, and neither its forward nor its source says on which side it sounds.
    CROWDSENSE_WARNING_KIND_NOISE_ON_SURFACE = 5,
    // Points are 2D and occluders have heights, but the scene has no `plan_height`.
    CROWDSENSE_WARNING_KIND_NO_PLAN_HEIGHT = 6,
    // A row has a bad value, and a perception has skipped it.
    CROWDSENSE_WARNING_KIND_BAD_ROW = 7,
} CrowdsenseWarningKind;

// What a term sums.
typedef enum CrowdsenseSummand {
    // The vectors from the eye to the targets.
    CROWDSENSE_SUMMAND_VECTORS = 0,
    // The same at a length of 1.
    CROWDSENSE_SUMMAND_DIRECTIONS = 1,
    // A float for each target, which becomes the sum's x.
    CROWDSENSE_SUMMAND_NUMBERS = 2,
    // A point for each target, such as its velocity.
    CROWDSENSE_SUMMAND_VALUES = 3,
} CrowdsenseSummand;

// A flag that ends frames early. Any thread may set it while a frame that was given it runs.
typedef struct CrowdsenseCancel CrowdsenseCancel;

// Answers a frame's questions. It holds scratch, so keep one from tick to tick.
typedef struct CrowdsenseEngine CrowdsenseEngine;

// The spots of a floor: the centres of a grid's square cells, less those where nobody can stand.
typedef struct CrowdsenseFloor CrowdsenseFloor;

// Each listener's list of the noises that it hears. Pass one to every frame: its memory is reused.
typedef struct CrowdsenseHearings CrowdsenseHearings;

// Each segment's list of the surfaces that it crosses. Pass one to every batch: its memory is reused.
typedef struct CrowdsenseHits CrowdsenseHits;

// Each observer's nearest visible targets, as dense arrays. Pass one to every frame: its memory is reused.
typedef struct CrowdsenseNearest CrowdsenseNearest;

// Who sees, hears and remembers what, tick by tick. It owns an engine, a tracker, perhaps a schedule, and the last
// tick's results. The handles of these parts live as long as it does, and are null if it is. Never free them.
typedef struct CrowdsensePerception CrowdsensePerception;

// A summary of what each observer sees. Pass one to every frame: its memory is reused.
typedef struct CrowdsenseReductions CrowdsenseReductions;

// What each observer's rays meet first, as dense arrays. Pass one to every frame: its memory is reused.
typedef struct CrowdsenseScans CrowdsenseScans;

// Everything that blocks sight or muffles sound. Its fixed occluders are numbered from zero in the order given, and
// the movable ones go on from there.
typedef struct CrowdsenseScene CrowdsenseScene;

// Picks who looks in each tick, within a budget of observers. It knows them by their ids, and has no threads.
typedef struct CrowdsenseSchedule CrowdsenseSchedule;

// Each observer's list of the targets that it sees. Pass one to every frame: its memory is reused.
typedef struct CrowdsenseSightings CrowdsenseSightings;

// Turns each tick's results into events, memory and awareness. It knows agents by their ids, so they may be added,
// removed and reordered between ticks.
typedef struct CrowdsenseTracker CrowdsenseTracker;

// What each observer sees of the horizontal plane through its eye: one triangle mesh for all, and an outline for
// each. Pass one to every frame: its memory is reused.
typedef struct CrowdsenseViews CrowdsenseViews;

// Each target's list of the observers that see it.
typedef struct CrowdsenseWatchers CrowdsenseWatchers;

// One value for each row, read in place: row `i` starts `i * stride` bytes after `data`, and need not be aligned.
// A point is two or three floats side by side. An optional column is left out only if all three fields are zero.
typedef struct CrowdsenseColumn {
    // The first row. It may be null if there are none.
    const void *data;
    // Bytes from one row to the next. With 0 every row shares one value. It may be negative.
    ptrdiff_t stride;
    enum CrowdsenseFormat format;
} CrowdsenseColumn;

// Where an occluder stands, relative to how it was made: mapped, then scaled, then turned, then moved.
typedef struct CrowdsensePlacement {
    size_t size;
    // Twelve floats: the images of the x, y and z axes, and then of zero. Null leaves it where it is.
    const float *columns;
    // A factor for each axis. All zero, the default, leaves its size.
    double scale[3];
    // A turn as x, y, z and w, of any length. It comes before the one about an axis.
    double quaternion[4];
    // The axis through zero to turn about; the scene's up by default.
    enum CrowdsenseAxis turn_axis;
    // Anticlockwise when the axis points at the viewer.
    float turn_degrees;
    double move_by[3];
} CrowdsensePlacement;

// A thing that blocks sight and may muffle sound. A scene copies it.
typedef struct CrowdsenseOccluder {
    size_t size;
    enum CrowdsenseShape shape;
    size_t point_count;
    // Point: the corners.
    struct CrowdsenseColumn points;
    size_t triangle_count;
    // uint32_t[3]: for a mesh, each triangle's indices into `points`.
    struct CrowdsenseColumn triangles;
    // For a polygon, the rings in `points`. By default they are all one.
    size_t ring_count;
    // The number of points in each ring: the outline, then its holes.
    const uint32_t *ring_lengths;
    // The bottom and the top of a wall or a polygon. Null blocks at any height. For a heightfield, `counts[0] * counts[1]`
    // heights, laid out as `float grid[i][j]` is, with NaN for a hole.
    const float *heights;
    // The layers that it is on, one bit each. Null is 1.
    const uint32_t *layers;
    // The share of a noise's reach that is left after crossing one of its surfaces, from 0 to 1. Null is 0 for
    // routes and for noises with a level, and 1 for the rest.
    const float *transmission;
    // The share of the light that is left after crossing one, from 0, the default, to 1.
    float transparency;
    double radius;
    // For a heightfield, how far apart its heights are along each plan axis, and how many there are.
    double cell_size[2];
    uint64_t counts[2];
    // Puts it somewhere else than its points say, as for a turned box. Null leaves it there.
    const struct CrowdsensePlacement *placement;
} CrowdsenseOccluder;

// Does the items from `start` up to `end` of a task. It does not use `worker`, waits for no other item, and enqueues
// nothing.
typedef void (*CrowdsenseTask)(int32_t start, int32_t end, uint32_t worker, void *task_context);

// Starts a task of `count` items: calls `task` on any threads, with ranges that cover each item once and are best at
// least `min_range` long. It returns what to finish, or null if all have already ended.
typedef void *(*CrowdsenseEnqueue)(CrowdsenseTask task,
                                   int32_t count,
                                   int32_t min_range,
                                   void *task_context,
                                   void *context);

// Returns when all items of an enqueued task have ended.
typedef void (*CrowdsenseFinish)(void *enqueued, void *context);

// Your own threads, lent to a handle in place of the library's. The two functions have the types of Box2D 3.1's
// `enqueueTask` and `finishTask`. They are called on the thread that called the library, one task at a time, and must
// not throw or jump out. A handle copies the struct, so `context` must live as long as it and its clones.
typedef struct CrowdsenseJobSystem {
    size_t size;
    // How many items are worth running at once, from 1 to 1024. A task has no more.
    uint32_t workers;
    CrowdsenseEnqueue enqueue;
    CrowdsenseFinish finish;
    // Passed to both.
    void *context;
} CrowdsenseJobSystem;

// How an engine runs. Nothing here changes a result.
typedef struct CrowdsenseEngineSettings {
    size_t size;
    // So many threads of its own, up to 1024, or CROWDSENSE_THREADS_NONE. By default it shares the process's pool.
    uint32_t threads;
    // One that this processor does not run is a bad value.
    enum CrowdsenseBackend backend;
    // The most pairs that a frame may store; 300,000,000 by default.
    uint64_t pair_limit;
    // The most bytes that a frame's results may take; 4 GiB by default.
    uint64_t memory_limit;
    // Your job system, in place of the library's threads. `threads` must then be 0.
    const struct CrowdsenseJobSystem *jobs;
    // A flag that ends its frames early; none by default.
    const struct CrowdsenseCancel *cancel;
} CrowdsenseEngineSettings;

// The eyes of a frame: one view cone a row. The columns after `range` are optional.
typedef struct CrowdsenseObservers {
    size_t size;
    size_t count;
    // The numbers in each point: 2 or 3. It has no default.
    uint32_t dimensions;
    // Point: the eye.
    struct CrowdsenseColumn position;
    // Point: where it looks, of any length. It may be zero only if the cone is 360 degrees.
    struct CrowdsenseColumn forward;
    // float: the full angle across the cone, from 0 to 360.
    struct CrowdsenseColumn full_fov_degrees;
    // float: how far it sees, which may be infinite.
    struct CrowdsenseColumn range;
    // float: leaves out what is nearer; 0 by default. The engine calls it `near`, which windows.h defines away.
    struct CrowdsenseColumn near_range;
    // float: the radius within which the angle does not matter; 0 by default.
    struct CrowdsenseColumn proximity;
    // uint32_t: the layers that block it, one bit each; all by default.
    struct CrowdsenseColumn mask;
    // uint32_t: the categories that it notices, one bit each; all by default.
    struct CrowdsenseColumn filter;
    // bool: whether it can see; true by default.
    struct CrowdsenseColumn enabled;
    // uint32_t: the target that it is, or CROWDSENSE_NOBODY. It never sees that target, nor is blocked by its body.
    struct CrowdsenseColumn identity;
    // float: a wider cone, within which a tracker holds on to a target once it is gained; its own by default.
    struct CrowdsenseColumn hold_full_fov_degrees;
    // float: the range of that cone; its own by default.
    struct CrowdsenseColumn hold_range;
    // uint64_t: its stable id, by which a tracker knows it; its index by default.
    struct CrowdsenseColumn id;
    // bool: whether it looks in this frame; true by default. A sleeper's list is empty, but a tracker keeps
    // its contacts as they were.
    struct CrowdsenseColumn awake;
    // uint32_t: its world, outside which it meets nobody; 0 by default.
    struct CrowdsenseColumn world;
    // float: the full angle from the bottom of the view to its top, from 0 to 180. NaN, the default, is a round cone.
    struct CrowdsenseColumn vertical_full_fov_degrees;
    // bool: whether the view is the pinhole pyramid of the two angles, which must then be under 180.
    struct CrowdsenseColumn camera;
    // float[3]: the top of its view. Zero, the default, is the scene's up, which will not do for looking along that.
    struct CrowdsenseColumn up;
    // float: how much it weighs when a perception's schedule hands out turns; 1 by default.
    struct CrowdsenseColumn priority;
    // bool: whether the row is in use; true by default. If not, its other values may be anything.
    struct CrowdsenseColumn present;
    // float: how fast its awareness rises; the tracker's rate for NaN, the default.
    struct CrowdsenseColumn rise;
    // float: how fast its awareness falls; the tracker's rate for NaN, the default.
    struct CrowdsenseColumn decay;
} CrowdsenseObservers;

// What a frame's observers may see. The columns after `position` are optional.
typedef struct CrowdsenseTargets {
    size_t size;
    size_t count;
    // The numbers in each point: 2 or 3; by default as for the observers.
    uint32_t dimensions;
    // Point: where it is. In a crowd the default is its observer's.
    struct CrowdsenseColumn position;
    // The rows of `points` and `owner`.
    size_t point_count;
    // Point: visibility points in world coordinates, in any order. A target is seen when any of its points is, so one
    // without points is hidden, as all are with an empty array. By default each target has one, at its position.
    struct CrowdsenseColumn points;
    // uint32_t: the target that each of `points` belongs to.
    struct CrowdsenseColumn owner;
    // float: the radius of its body, an upright capsule (a disc in 2D) that blocks sight; 0, the default, is none.
    struct CrowdsenseColumn body_radius;
    // float: how far the body reaches under the position; 0 by default.
    struct CrowdsenseColumn body_below;
    // float: how far the body reaches over the position; 0 by default.
    struct CrowdsenseColumn body_above;
    // uint32_t: the categories that it is in, one bit each; 1 by default.
    struct CrowdsenseColumn category;
    // float: scales the range at which it is seen; 1 by default.
    struct CrowdsenseColumn range_factor;
    // uint64_t: its stable id, by which a tracker knows it; by default its index, or in a crowd its observer's id.
    struct CrowdsenseColumn id;
    // uint32_t: its world; by default 0, or in a crowd its observer's.
    struct CrowdsenseColumn world;
    // Point: the way that it faces, as a sign does. With zero, the default, it is seen from all sides.
    struct CrowdsenseColumn normal;
    // float: the greatest optical depth through which it is seen; 3 by default, and usually 8 for a lit sign.
    struct CrowdsenseColumn contrast;
    // float: multiplies its exposure; 1 by default.
    struct CrowdsenseColumn conspicuity;
    // bool: whether the row is in use; by default true, or in a crowd its observer's.
    struct CrowdsenseColumn present;
} CrowdsenseTargets;

// Returns whether to keep a pair that passes every other rule. It is called on the engine's threads, several at once,
// perhaps more than once for a pair. It must not throw, jump out or use the frame's engine, perception
// or results.
typedef bool (*CrowdsensePredicate)(void *context, uint32_t observer, uint32_t target);

// One frame's observers and targets, and what to report of them.
typedef struct CrowdsenseSight {
    size_t size;
    const struct CrowdsenseObservers *observers;
    // Null for one crowd that looks at itself: observer `i` is target `i`, which is seen at its eye.
    const struct CrowdsenseTargets *targets;
    // Whether observer `i` is target `i` although `targets` is given. This is how a crowd gets bodies.
    bool is_crowd;
    // Whether to report each sighting's distance and exposure too.
    bool details;
    // Keeps only so many of each observer's nearest visible targets; all by default.
    uint32_t nearest;
    enum CrowdsenseOrder order;
    // `shared_count` pairs of (observer, eye): the observer also sees what another row of the observers sees.
    const uint32_t *shared;
    size_t shared_count;
    // `detection_count` pairs of (observer, target) from your own sensor, which join the lists whatever is in the way.
    const uint32_t *detections;
    size_t detection_count;
    // Null keeps every pair.
    CrowdsensePredicate predicate;
    // Passed to `predicate`.
    void *predicate_context;
    // A second set, such as signs beside a crowd, or null. Their indices go on from the others'. If those have ids, so
    // must these.
    const struct CrowdsenseTargets *further_targets;
    // The number of points, from rim to rim, by which a body is seen. By default only its position counts.
    size_t silhouette;
    // The rows of such points, from the body's lower tip to its upper one; by default one, at its position.
    size_t silhouette_rows;
    // Whether to report each sighting's vector, from the eye to the target.
    bool vectors;
} CrowdsenseSight;

// What one observer sees: arrays of `count` items that point into the sightings, or that are lent to a visitor.
typedef struct CrowdsenseSeenList {
    size_t count;
    const uint32_t *targets;
    // From the eye to each target's position. Null without details.
    const float *distances;
    // The share of each target's visibility points that are seen. Null without details.
    const float *exposures;
    // Three floats each, from the eye to the target. Null unless the sight asks for them.
    const float *vectors;
} CrowdsenseSeenList;

// Takes one observer's list, which lives until it returns. It is called on the engine's threads, several at once. It
// must not throw, jump out or use the frame's engine.
typedef void (*CrowdsenseVisitor)(void *context, uint32_t observer, const struct CrowdsenseSeenList *seen);

// Why an observer does or does not see a target. The fields that its kind does not use are zero.
typedef struct CrowdsenseVerdict {
    enum CrowdsenseVerdictKind kind;
    float margin;
    uint64_t occluder;
    double point[3];
    uint32_t body;
    size_t nearer;
    // If seen, from the eye to the target's position.
    float distance;
    // If seen, how much of it shows, less what dims it, times its conspicuity.
    float exposure;
    // The same in words, ended by a zero.
    char text[192];
} CrowdsenseVerdict;

// The ears of a frame. The columns after `radius` are optional.
typedef struct CrowdsenseListeners {
    size_t size;
    size_t count;
    // The numbers in each point: 2 or 3. It has no default.
    uint32_t dimensions;
    // Point: the ear.
    struct CrowdsenseColumn position;
    // float: a noise reaches it as far as their two radii together.
    struct CrowdsenseColumn radius;
    // uint32_t: the kinds of noise that it notices, one bit each; all by default.
    struct CrowdsenseColumn filter;
    // uint64_t: its stable id, by which a tracker knows it; its index by default.
    struct CrowdsenseColumn id;
    // uint32_t: its world, outside which it hears nothing; 0 by default.
    struct CrowdsenseColumn world;
    // float: the least that it hears of a noise with a level, in decibels; 0 by default.
    struct CrowdsenseColumn threshold;
    // float: it does not hear a noise that is more than so many decibels below the others together; infinite by default.
    struct CrowdsenseColumn masking;
    // bool: whether the row is in use; true by default. If not, its other values may be anything.
    struct CrowdsenseColumn present;
    // uint32_t: the listener that stands for it as a noise's source, for several ears of one person; itself by default.
    struct CrowdsenseColumn identity;
} CrowdsenseListeners;

// The noises of a frame. The columns after `radius` are optional.
typedef struct CrowdsenseNoises {
    size_t size;
    size_t count;
    // The numbers in each point: 2 or 3; by default as for the listeners.
    uint32_t dimensions;
    // Point: where it is made.
    struct CrowdsenseColumn position;
    // float: it may be infinite. With a level it may be left out.
    struct CrowdsenseColumn radius;
    // uint32_t: its kind, as one or more bits; 1 by default.
    struct CrowdsenseColumn kind;
    // uint32_t: the listener who made it and so does not hear it, or CROWDSENSE_NOBODY, the default.
    struct CrowdsenseColumn source;
    // uint32_t: its world; 0 by default.
    struct CrowdsenseColumn world;
    // float: its level in decibels at 1 m, which then counts in place of the radii; or NaN, the default.
    struct CrowdsenseColumn level;
    // float: its frequency in hertz, with which a level loses more on a route that bends; or NaN, the default.
    struct CrowdsenseColumn frequency;
    // Point: the side on which it sounds if it is on a wall or a floor. With zero, the default, that is its source's.
    struct CrowdsenseColumn forward;
    // float: how much weaker it is straight behind than along its forward, from 0, the default, to 1.
    struct CrowdsenseColumn directivity;
    // bool: whether the row is a noise at all; true by default. If not, its other values may be anything.
    struct CrowdsenseColumn present;
    enum CrowdsenseRoutes routes;
} CrowdsenseNoises;

// Segments to test against a scene, for shots and cover. Each is open: a surface that an end lies on does not block
// it. Bodies play no part. The columns after `to` are optional.
typedef struct CrowdsenseSegments {
    size_t size;
    size_t count;
    // The numbers in each point: 2 or 3. It has no default.
    uint32_t dimensions;
    // Point: where it starts.
    struct CrowdsenseColumn from;
    // Point: where it ends.
    struct CrowdsenseColumn to;
    // uint32_t: the layers that block it, one bit each; all by default.
    struct CrowdsenseColumn mask;
    // uint32_t: the world whose movable occluders block it; 0 by default.
    struct CrowdsenseColumn world;
} CrowdsenseSegments;

// Where a segment meets an occluder.
typedef struct CrowdsenseHit {
    // False if the segment is clear, and then the rest is zero.
    bool found;
    uint64_t occluder;
    double point[3];
    // From the segment's start.
    float distance;
} CrowdsenseHit;

// How views are traced. By default every observer gets a flat fan that is exact at wall corners and ignores bodies.
typedef struct CrowdsenseViewOptions {
    size_t size;
    // The widest angle between two vertices of an arc, from 0.01 to 90; 2 by default.
    float step_degrees;
    // Whether to put a vertex at each step, whatever the scene, which cuts the corners between them.
    bool inexact;
    // Whether the targets' bodies cut the views.
    bool bodies;
    // Caps every range; no cap by default. A view needs a range of at most 1e9.
    float max_range;
    // The most vertices that a batch may have; 33,554,432 by default.
    uint32_t vertex_limit;
    // The layers of the ground to drape the fans over. With none of the three drape fields they stay flat.
    uint32_t drape_mask;
    // The distance between the rings of vertices of a draped fan.
    float drape_spacing;
    // How far over the ground they lie.
    float drape_lift;
    // uint32_t, `observer_count` rows: traces only these observers, in this order; all by default.
    struct CrowdsenseColumn observers;
    size_t observer_count;
    // The layers of the ground. With any of the four viewshed fields, each view is a mesh over just the ground on which
    // a target would be seen. It has no outline, and its area is that in plan.
    uint32_t viewshed_mask;
    // The side of the cells of the square grid on which the ground is sampled.
    float viewshed_spacing;
    // How far over the ground the target is.
    float viewshed_height;
    // How far over the ground the mesh lies.
    float viewshed_lift;
} CrowdsenseViewOptions;

// The size and the shape of what one observer sees of the horizontal plane through its eye.
typedef struct CrowdsenseIsovistMeasures {
    float area;
    float perimeter;
    // The length of the edges that lie along a sight line behind a corner, without the cone's own sides.
    float occlusivity;
    // The distance from the eye to the centroid.
    float drift;
    // The least and the greatest distance from the eye to the outline, without the cone's own sides.
    float min_radial;
    float max_radial;
} CrowdsenseIsovistMeasures;

// Where a floor's spots are. It has at most 16,777,216 cells.
typedef struct CrowdsenseFloorSettings {
    size_t size;
    // Two opposite corners of a box, in plan coordinates.
    double corner[2];
    double opposite[2];
    // The side of a cell. It has no default.
    float spacing;
    // Where the spots are along the scene's up axis.
    double height;
    // `solid_count` occluders. Spots inside their polygons and closed meshes, or on any surface, are left out.
    const struct CrowdsenseOccluder *solids;
    size_t solid_count;
    // A polygon, outside which spots are left out; none by default.
    const struct CrowdsenseOccluder *within;
    // The layers of the ground. If there are any, each spot drops to `drape_lift` over the first surface below it, and
    // is left out if there is none.
    uint32_t drape_mask;
    float drape_lift;
} CrowdsenseFloorSettings;

// A floor's spots, in arrays that point into the floor.
typedef struct CrowdsenseSpots {
    size_t count;
    // Three doubles each.
    const double *spots;
    // Each spot's cell, in rising order. The cell (i, j) is number `i * counts[1] + j`.
    const uint32_t *cells;
    // The number of cells along each plan axis.
    uint64_t counts[2];
} CrowdsenseSpots;

// What a map is made of, besides its scene and its floor. Each measure needs only its own inputs.
typedef struct CrowdsenseMapOptions {
    size_t size;
    // For the signs, the noises and the bodies that have none of their own: 2, or by default 3.
    uint32_t dimensions;
    // How far a spot sees; by default 30 for signs, and without limit for the rest.
    float range;
    // The layers that block a spot's own sight. Null is all.
    const uint32_t *mask;
    // For the coverage. Their identities are indices into `bodies`.
    const struct CrowdsenseObservers *observers;
    const struct CrowdsenseTargets *signs;
    // For the received level. Each needs a level.
    const struct CrowdsenseNoises *noises;
    // Targets whose bodies block sight; none by default.
    const struct CrowdsenseTargets *bodies;
    // The level in dB under which a spot does not hear a noise.
    float threshold;
} CrowdsenseMapOptions;

// What a tracker keeps. With any of the three awareness fields it tracks awareness, from 0 to 1, for which
// crowdsense_tracker_see needs details.
typedef struct CrowdsenseTrackerSettings {
    size_t size;
    // For how many seconds it remembers what was last seen and heard, which may be infinite; 0 by default.
    double memory;
    // As for an engine.
    uint32_t threads;
    // In sight, awareness rises by `rise * exposure / (1 + distance / half_distance)` a second.
    float awareness_rise;
    // Out of sight, it falls by this much a second.
    float awareness_decay;
    // Above zero, and perhaps infinite.
    float awareness_half_distance;
    // As for an engine.
    const struct CrowdsenseJobSystem *jobs;
    // The most contacts that it may keep; 160,000,000 by default.
    uint64_t contact_limit;
    // Up to 16 levels of awareness, in rising order. A contact has an event when it rises or falls through one.
    const float *levels;
    size_t level_count;
    // Whether each noise that a listener hears is an event too.
    bool heard_events;
} CrowdsenseTrackerSettings;

// What a perception is made of.
typedef struct CrowdsensePerceptionSettings {
    size_t size;
    // Null for the defaults. Its threads serve the whole tick.
    const struct CrowdsenseEngineSettings *engine;
    // Null for a memory of 5 seconds. Its `threads` and `jobs` are not read.
    const struct CrowdsenseTrackerSettings *tracker;
    // How many observers may look in a tick, picked by a schedule. By default there is none, and they all look.
    size_t budget;
    // Whether a row with a bad value counts as not present, with a warning. By default it fails the tick.
    bool skip_bad_rows;
} CrowdsensePerceptionSettings;

// All observers' lists, in arrays that point into the sightings. An array with no items is null.
typedef struct CrowdsenseSightingTable {
    size_t observer_count;
    size_t pair_count;
    // Observer `i` has the places from `offsets[i]` up to `offsets[i + 1]` in the arrays below.
    const uint64_t *offsets;
    const uint32_t *targets;
    // These two are null without details.
    const float *distances;
    const float *exposures;
    // Three floats for each pair, if the sight asks for them.
    const float *vectors;
} CrowdsenseSightingTable;

// Who sees one target: `count` observers, by index, in an array that points into the watchers.
typedef struct CrowdsenseWatcherList {
    size_t count;
    const uint32_t *observers;
} CrowdsenseWatcherList;

// What one listener hears: arrays of `count` items that point into the hearings.
typedef struct CrowdsenseHeardList {
    size_t count;
    const uint32_t *noises;
    // From 1 at the noise down to 0 at the end of its reach.
    const float *strengths;
} CrowdsenseHeardList;

// All listeners' lists, laid out as a table of sightings is.
typedef struct CrowdsenseHearingTable {
    size_t listener_count;
    size_t pair_count;
    const uint64_t *offsets;
    const uint32_t *noises;
    const float *strengths;
    // These three are as in a list of routes, but the origins are doubles.
    const float *lengths;
    const double *apparent_origins;
    const float *received;
} CrowdsenseHearingTable;

// More about one listener's list: arrays of `count` items that point into the hearings. All are null unless the frame
// has routes or levels.
typedef struct CrowdsenseRouteList {
    size_t count;
    // The length of each noise's route.
    const float *lengths;
    // Where each seems to come from, as three floats: its route's last bend, or the noise itself.
    const float *apparent_origins;
    // The decibels that arrive, with NaN for a noise without a level. Null unless the frame has levels.
    const float *received;
} CrowdsenseRouteList;

// One straight part of a route.
typedef struct CrowdsenseLeg {
    double from[3];
    double to[3];
    float length;
    // The product of the transmissions of what it crosses.
    float transmission;
    // The decibels that its length and its transmission take from the level.
    float loss;
} CrowdsenseLeg;

// How a noise gets to a listener: by the strongest route, or by the straight line if no route is strong enough.
typedef struct CrowdsenseRoute {
    enum CrowdsenseAudibility audibility;
    // How many legs it has, which may be more than there was room for.
    size_t leg_count;
    float length;
    // The decibels that its bends take from the level.
    float bend_loss;
    // NaN if it is too faint.
    float strength;
    // The level less the losses, or NaN if the noise has none.
    float received;
    // The summed level of the other noises if they mask it, or NaN.
    float masked_by;
} CrowdsenseRoute;

// The rays that each observer casts in a scan: at most 1,048,576 over all its elevations.
typedef struct CrowdsenseScanPattern {
    size_t size;
    // The rays across the field of view, from right to left. Ray `i` has the bearing `fov * ((i + 0.5) / rays - 0.5)`.
    // It has no default.
    size_t rays;
    // `elevation_count` angles from -90 to 90, at each of which the rays are cast; 0 alone by default.
    const float *elevations_degrees;
    size_t elevation_count;
    // The categories of the targets whose bodies the rays meet, one bit each. Null is every body.
    const uint32_t *categories;
} CrowdsenseScanPattern;

// Arrays that point into the scans. A ray's values are at `(observer * elevation_count + elevation) * ray_count + ray`.
typedef struct CrowdsenseScanTable {
    size_t observer_count;
    size_t elevation_count;
    size_t ray_count;
    // How far each ray goes: to what it meets, or else its observer's range.
    const float *distances;
    // The occluder that it meets, or CROWDSENSE_NO_OCCLUDER.
    const uint64_t *occluders;
    // The target whose body it meets, or CROWDSENSE_NOBODY.
    const uint32_t *bodies;
    // That target's category, or 0.
    const uint32_t *categories;
} CrowdsenseScanTable;

// A scene's fixed part. The default is empty.
typedef struct CrowdsenseSceneSettings {
    size_t size;
    // Orients walls, polygons and bodies; y by default. It must be z for a 2D crowd.
    enum CrowdsenseAxis up;
    // The threads that build and load it, as for an engine.
    uint32_t threads;
    const struct CrowdsenseOccluder *occluders;
    size_t occluder_count;
    // As for an engine.
    const struct CrowdsenseJobSystem *jobs;
    // Three doubles: the point by which positions are shifted before they are rounded to floats. By default it is near
    // the occluders that are given in doubles, or else zero. Results are in your coordinates either way.
    const double *origin;
    // The z at which 2D points lie. Null is 0.
    const double *plan_height;
    enum CrowdsenseHandedness handedness;
} CrowdsenseSceneSettings;

// What a past frame cost.
typedef struct CrowdsenseFrameTime {
    // How many observers were awake.
    size_t looked;
    double seconds;
} CrowdsenseFrameTime;

// Smoke, fog or foliage, which dims the sight lines through it.
typedef struct CrowdsenseSmoke {
    size_t size;
    enum CrowdsenseSmokeShape shape;
    // 2 or 3. In 2D it is in plan coordinates and reaches to any height, and each array's third value is not read.
    uint32_t dimensions;
    double center[3];
    float radius;
    // Of a grid, the lowest.
    double corner[3];
    double opposite[3];
    float cell_size[3];
    // Per unit of length.
    float extinction;
    // The number of cells along each axis.
    uint64_t counts[3];
    // One for each cell, laid out as `float grid[x][y][z]` is.
    const float *extinctions;
} CrowdsenseSmoke;

// Arrays that point into the reductions. In the last four, the value for an observer and a column is at
// `observer * column_count + column`. An empty list has a count and sums of 0, and NaN for the rest.
typedef struct CrowdsenseReductionTable {
    size_t observer_count;
    size_t column_count;
    // How many targets each observer sees.
    const uint32_t *counts;
    const double *sums;
    const double *means;
    const double *minima;
    const double *maxima;
} CrowdsenseReductionTable;

// Arrays that point into the nearest. An observer's places start at `observer * place_count`, in the order of its list.
typedef struct CrowdsenseNearestTable {
    size_t observer_count;
    // The places for each observer: the sight's `nearest`.
    size_t place_count;
    // Each place's target, or CROWDSENSE_NOBODY.
    const uint32_t *targets;
    // Three floats for each place: how far the target is along the observer's forward, its right and its third axis.
    // NaN for an empty place.
    const float *offsets;
} CrowdsenseNearestTable;

// One change in the last tick, by the ids of the two.
typedef struct CrowdsenseEvent {
    enum CrowdsenseEventKind kind;
    // The index of the level, or of the noise.
    uint32_t index;
    uint64_t observer;
    uint64_t target;
} CrowdsenseEvent;

// What an observer knows of a target.
typedef struct CrowdsenseContact {
    // False if it neither sees nor remembers the target, and then the rest is zero.
    bool found;
    // Whether the target was in sight when the observer last looked.
    bool visible;
    // The target's id.
    uint64_t target;
    // When it was last seen.
    double time;
    // Where it was last seen. In 2D, z is the scene's plan height.
    double position[3];
    // From 0 to 1; always 0 unless the tracker has awareness.
    float awareness;
} CrowdsenseContact;

// The strongest noise of the last tick in which a listener heard any.
typedef struct CrowdsenseLastHeard {
    // False if it has heard nothing or has forgotten, and then the rest is zero.
    bool found;
    // Whether a listener made the noise.
    bool has_source;
    uint32_t kind;
    // That listener's id.
    uint64_t source;
    double time;
    // Where it seemed to come from: its route's last bend, or the noise itself.
    double position[3];
    float strength;
} CrowdsenseLastHeard;

// How long ago an observer last looked.
typedef struct CrowdsenseAgeRow {
    // Its id.
    uint64_t observer;
    // In seconds; infinite if it has never looked.
    double age;
} CrowdsenseAgeRow;

// One of everyone's contacts.
typedef struct CrowdsenseContactRow {
    // The id of the observer whose contact it is.
    uint64_t observer;
    // The seconds since that observer last looked.
    double age;
    struct CrowdsenseContact contact;
} CrowdsenseContactRow;

// What one observer knows of some of its contacts.
typedef struct CrowdsenseSummary {
    uint32_t count;
    // How far away the nearest was last seen, or infinity.
    float distance;
    // Its id, or CROWDSENSE_NO_ID.
    uint64_t nearest;
    // The id of the one that it is most aware of, or CROWDSENSE_NO_ID.
    uint64_t most_aware;
    // How aware that is, or 0.
    float awareness;
} CrowdsenseSummary;

// What one of the listeners last heard.
typedef struct CrowdsenseLastHeardRow {
    // Its id.
    uint64_t listener;
    struct CrowdsenseLastHeard heard;
} CrowdsenseLastHeardRow;

// The fans of all views, in arrays that point into the views.
typedef struct CrowdsenseViewMesh {
    size_t view_count;
    size_t vertex_count;
    // Three floats each.
    const float *vertices;
    // Two floats for each vertex. The eye is (0.5, 0.5); at full range, ahead is (0.5, 1) and right is (1, 0.5).
    const float *uvs;
    size_t triangle_count;
    // Three indices into the vertices each. From above they run anticlockwise, or in a left-handed scene clockwise.
    const uint32_t *triangles;
} CrowdsenseViewMesh;

// One observer's view, and its share of the mesh.
typedef struct CrowdsenseView {
    uint32_t observer;
    // Within the outline.
    float area;
    size_t outline_count;
    // The isovist's corners, two floats each in plan coordinates, in the same sense. It points into the views.
    const float *outline;
    size_t first_vertex;
    size_t vertex_count;
    size_t first_triangle;
    size_t triangle_count;
} CrowdsenseView;

// Rows that look wrong in a frame that was answered all the same.
typedef struct CrowdsenseWarning {
    enum CrowdsenseWarningKind kind;
    // How many rows it is true of.
    size_t count;
    size_t first_row;
    // The column, the row and what to do, ended by a zero.
    char message[384];
} CrowdsenseWarning;

// One weighted sum over each observer's list. By default each target weighs 1.
typedef struct CrowdsenseTerm {
    size_t size;
    enum CrowdsenseSummand summand;
    // For numbers and values, a row for each target.
    struct CrowdsenseColumn values;
    // For values, the numbers in each: 2 or 3.
    uint32_t dimensions;
    // Whether each weight is multiplied by the target's exposure.
    bool by_exposure;
    // Multiplies each weight by this power of the distance, from -8 to 8.
    float by_distance;
} CrowdsenseTerm;

// One term, summed over one observer's list. The weighted mean is the sum over the weight.
typedef struct CrowdsenseTotal {
    double sum[3];
    double weight;
} CrowdsenseTotal;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds `count` movable occluders, on the calling thread, and writes their numbers to `ids`. If any fails, none is added.
enum CrowdsenseStatus crowdsense_scene_add_all(struct CrowdsenseScene *scene,
                                               const struct CrowdsenseOccluder *occluders,
                                               size_t count,
                                               uint64_t *ids);

// The same, in place of all the movable occluders that are in this world alone.
enum CrowdsenseStatus crowdsense_scene_replace_world(struct CrowdsenseScene *scene,
                                                     uint32_t world,
                                                     const struct CrowdsenseOccluder *occluders,
                                                     size_t count,
                                                     uint64_t *ids);

// Puts each of `count` movable occluders where the placement in its row says. If any fails, none is moved.
enum CrowdsenseStatus crowdsense_scene_place_all(struct CrowdsenseScene *scene,
                                                 const uint64_t *ids,
                                                 const struct CrowdsensePlacement *placements,
                                                 size_t count);

// Switches each of `count` movable occluders by its row in a column of bools.
enum CrowdsenseStatus crowdsense_scene_set_enabled_all(struct CrowdsenseScene *scene,
                                                       const uint64_t *ids,
                                                       struct CrowdsenseColumn enabled,
                                                       size_t count);

// Puts each of `count` movable occluders in the world in its row of a column of uint32_t. With the column left out they
// are in every world.
enum CrowdsenseStatus crowdsense_scene_set_world_all(struct CrowdsenseScene *scene,
                                                     const uint64_t *ids,
                                                     struct CrowdsenseColumn worlds,
                                                     size_t count);

// Takes `count` movable occluders out for good. If any fails, none is removed.
enum CrowdsenseStatus crowdsense_scene_remove_all(struct CrowdsenseScene *scene, const uint64_t *ids, size_t count);

// Makes a flag that is not set.
enum CrowdsenseStatus crowdsense_cancel_new(struct CrowdsenseCancel **cancel);

// An engine that was given the flag keeps it as it is.
void crowdsense_cancel_free(struct CrowdsenseCancel *cancel);

// Sets it. Until it is reset, frames stop at the next observer, listener or segment with CROWDSENSE_STATUS_CANCELLED.
enum CrowdsenseStatus crowdsense_cancel_cancel(const struct CrowdsenseCancel *cancel);

// Lets frames run again.
enum CrowdsenseStatus crowdsense_cancel_reset(const struct CrowdsenseCancel *cancel);

// Says whether it is set.
enum CrowdsenseStatus crowdsense_cancel_is_cancelled(const struct CrowdsenseCancel *cancel, bool *cancelled);

// A column whose rows are `stride` bytes apart, such as one field of an array of structs.
struct CrowdsenseColumn crowdsense_column(const void *data, ptrdiff_t stride);

// The same, for doubles where the field names floats or points.
struct CrowdsenseColumn crowdsense_column_of_doubles(const void *data, ptrdiff_t stride);

enum CrowdsenseStatus crowdsense_engine_new(const struct CrowdsenseEngineSettings *settings,
                                            struct CrowdsenseEngine **engine);

void crowdsense_engine_free(struct CrowdsenseEngine *engine);

// Gives the back end in use.
enum CrowdsenseStatus crowdsense_engine_backend(const struct CrowdsenseEngine *engine, enum CrowdsenseBackend *backend);

// Finds who sees whom, and writes it over `sightings`.
enum CrowdsenseStatus crowdsense_engine_see(struct CrowdsenseEngine *engine,
                                            const struct CrowdsenseScene *scene,
                                            const struct CrowdsenseSight *sight,
                                            struct CrowdsenseSightings *sightings);

// Counts how many targets each observer sees, into `counts`, which has room for `capacity` and needs one for each
// observer. No pair is stored, so there may be any number of them.
enum CrowdsenseStatus crowdsense_engine_count(struct CrowdsenseEngine *engine,
                                              const struct CrowdsenseScene *scene,
                                              const struct CrowdsenseSight *sight,
                                              uint32_t *counts,
                                              size_t capacity);

// Hands `visitor` each observer's list, on the thread that found it and while it is in cache. No pair is stored. Each
// observer is visited once, in no fixed order, even if it sees nothing.
enum CrowdsenseStatus crowdsense_engine_visit(struct CrowdsenseEngine *engine,
                                              const struct CrowdsenseScene *scene,
                                              const struct CrowdsenseSight *sight,
                                              CrowdsenseVisitor visitor,
                                              void *context);

// Reduces up to 1024 columns over each observer's list, and writes that over `reductions`. No pair is stored. Each
// column has a finite float for each target. Doubles are taken as they are, without rounding.
enum CrowdsenseStatus crowdsense_engine_reduce(struct CrowdsenseEngine *engine,
                                               const struct CrowdsenseScene *scene,
                                               const struct CrowdsenseSight *sight,
                                               const struct CrowdsenseColumn *columns,
                                               size_t column_count,
                                               struct CrowdsenseReductions *reductions);

// Finds each observer's nearest visible targets, and writes them over `nearest`. The sight needs its `nearest`, and
// empty places count towards the pair limit.
enum CrowdsenseStatus crowdsense_engine_nearest(struct CrowdsenseEngine *engine,
                                                const struct CrowdsenseScene *scene,
                                                const struct CrowdsenseSight *sight,
                                                struct CrowdsenseNearest *nearest);

// Says why an observer does or does not see a target. It always agrees with crowdsense_engine_see. It reads the whole
// frame, so it is for a debugger or an inspector, and not for every pair.
enum CrowdsenseStatus crowdsense_engine_explain(const struct CrowdsenseEngine *engine,
                                                const struct CrowdsenseScene *scene,
                                                const struct CrowdsenseSight *sight,
                                                size_t observer,
                                                size_t target,
                                                struct CrowdsenseVerdict *verdict);

// Finds who hears what, and writes it over `hearings`.
enum CrowdsenseStatus crowdsense_engine_hear(struct CrowdsenseEngine *engine,
                                             const struct CrowdsenseScene *scene,
                                             const struct CrowdsenseListeners *listeners,
                                             const struct CrowdsenseNoises *noises,
                                             struct CrowdsenseHearings *hearings);

// Says for each segment whether nothing on its mask blocks it, into `clear`, which has room for `capacity` and needs
// one for each segment.
enum CrowdsenseStatus crowdsense_engine_are_clear(struct CrowdsenseEngine *engine,
                                                  const struct CrowdsenseScene *scene,
                                                  const struct CrowdsenseSegments *segments,
                                                  bool *clear,
                                                  size_t capacity);

// Finds each segment's first hit, into `hits`, which has room for `capacity` and needs one for each segment.
enum CrowdsenseStatus crowdsense_engine_first_hits(struct CrowdsenseEngine *engine,
                                                   const struct CrowdsenseScene *scene,
                                                   const struct CrowdsenseSegments *segments,
                                                   struct CrowdsenseHit *hits,
                                                   size_t capacity);

// Finds everything that each segment crosses, and writes it over `hits`. A segment through a seam between one
// occluder's triangles has one hit there.
enum CrowdsenseStatus crowdsense_engine_all_hits(struct CrowdsenseEngine *engine,
                                                 const struct CrowdsenseScene *scene,
                                                 const struct CrowdsenseSegments *segments,
                                                 struct CrowdsenseHits *hits);

// Measures the isovist of each observer, or of each chosen one, into `measures`, which has room for `capacity`. Of the
// options, `bodies`, `max_range` and `observers` apply.
enum CrowdsenseStatus crowdsense_engine_isovists(struct CrowdsenseEngine *engine,
                                                 const struct CrowdsenseScene *scene,
                                                 const struct CrowdsenseSight *sight,
                                                 const struct CrowdsenseViewOptions *options,
                                                 struct CrowdsenseIsovistMeasures *measures,
                                                 size_t capacity);

// Lays out a floor in a scene, which gives its up axis and any ground.
enum CrowdsenseStatus crowdsense_floor_new(const struct CrowdsenseScene *scene,
                                           const struct CrowdsenseFloorSettings *settings,
                                           struct CrowdsenseFloor **floor);

void crowdsense_floor_free(struct CrowdsenseFloor *floor);

// Gives the spots, which live until the floor is freed.
enum CrowdsenseStatus crowdsense_floor_spots(const struct CrowdsenseFloor *floor, struct CrowdsenseSpots *spots);

// Maps `measure_count` measures over a floor, in world 0. `values` has room for `capacity`, and needs a value for each
// spot for each measure. It gets the whole of the first measure's map, then the next.
enum CrowdsenseStatus crowdsense_engine_map(struct CrowdsenseEngine *engine,
                                            const struct CrowdsenseScene *scene,
                                            const struct CrowdsenseFloor *floor,
                                            const enum CrowdsenseMeasure *measures,
                                            size_t measure_count,
                                            const struct CrowdsenseMapOptions *options,
                                            float *values,
                                            size_t capacity);

enum CrowdsenseStatus crowdsense_perception_new(const struct CrowdsensePerceptionSettings *settings,
                                                struct CrowdsensePerception **perception);

void crowdsense_perception_free(struct CrowdsensePerception *perception);

// Picks who looks at `time`, in seconds, finds what they see and what the listeners hear, and remembers it. Without
// hearing, `listeners` and `noises` are both null. After a failure, the tracker and the schedule are as they were.
enum CrowdsenseStatus crowdsense_perception_tick(struct CrowdsensePerception *perception,
                                                 double time,
                                                 const struct CrowdsenseScene *scene,
                                                 const struct CrowdsenseSight *sight,
                                                 const struct CrowdsenseListeners *listeners,
                                                 const struct CrowdsenseNoises *noises);

// Gives the time of the last tick, from which a loaded game goes on, or NaN if there has been none.
enum CrowdsenseStatus crowdsense_perception_time(const struct CrowdsensePerception *perception, double *time);

// What each row saw in the last tick. A sleeper's list is empty.
struct CrowdsenseSightings *crowdsense_perception_sightings(struct CrowdsensePerception *perception);

// What each listener heard in the last tick.
struct CrowdsenseHearings *crowdsense_perception_hearings(struct CrowdsensePerception *perception);

// Its tracker, which has the events and the contacts.
struct CrowdsenseTracker *crowdsense_perception_tracker(struct CrowdsensePerception *perception);

// Its engine, which has the tick's warnings, and serves other calls between ticks.
struct CrowdsenseEngine *crowdsense_perception_engine(struct CrowdsensePerception *perception);

// Its schedule, or null if it has none.
struct CrowdsenseSchedule *crowdsense_perception_schedule(struct CrowdsensePerception *perception);

// Saves its tracker and its schedule.
enum CrowdsenseStatus crowdsense_perception_save(struct CrowdsensePerception *perception,
                                                 void *bytes,
                                                 size_t capacity,
                                                 size_t *count);

// Replaces its tracker and its schedule with those of a save, and empties its results. It keeps its engine.
enum CrowdsenseStatus crowdsense_perception_load(struct CrowdsensePerception *perception,
                                                 const void *bytes,
                                                 size_t count);

// Ends all the library's threads and waits for them, so that it can be unloaded while handles are left. Those stay
// usable, and start their threads again. Threads that a call is running on go on, with CROWDSENSE_STATUS_BUSY.
enum CrowdsenseStatus crowdsense_stop_threads(void);

enum CrowdsenseStatus crowdsense_sightings_new(struct CrowdsenseSightings **sightings);

void crowdsense_sightings_free(struct CrowdsenseSightings *sightings);

// Gives the number of observers, each of whom has a list.
enum CrowdsenseStatus crowdsense_sightings_observer_count(const struct CrowdsenseSightings *sightings, size_t *count);

// Gives the length of all lists together.
enum CrowdsenseStatus crowdsense_sightings_pair_count(const struct CrowdsenseSightings *sightings, size_t *count);

// Gives one observer's list, which lives until the sightings are next written or freed.
enum CrowdsenseStatus crowdsense_sightings_list(const struct CrowdsenseSightings *sightings,
                                                size_t observer,
                                                struct CrowdsenseSeenList *list);

// Gathers all the lists into one table, which lives until the sightings are next written or freed.
enum CrowdsenseStatus crowdsense_sightings_table(struct CrowdsenseSightings *sightings,
                                                 struct CrowdsenseSightingTable *table);

// Finds who sees each target, and writes it over `watchers`.
enum CrowdsenseStatus crowdsense_sightings_invert(const struct CrowdsenseSightings *sightings,
                                                  struct CrowdsenseWatchers *watchers);

enum CrowdsenseStatus crowdsense_watchers_new(struct CrowdsenseWatchers **watchers);

void crowdsense_watchers_free(struct CrowdsenseWatchers *watchers);

// Gives the number of targets, each of whom has a list.
enum CrowdsenseStatus crowdsense_watchers_target_count(const struct CrowdsenseWatchers *watchers, size_t *count);

// Gives one target's list, which lives until the watchers are next written or freed.
enum CrowdsenseStatus crowdsense_watchers_list(const struct CrowdsenseWatchers *watchers,
                                               size_t target,
                                               struct CrowdsenseWatcherList *list);

enum CrowdsenseStatus crowdsense_hearings_new(struct CrowdsenseHearings **hearings);

void crowdsense_hearings_free(struct CrowdsenseHearings *hearings);

// Gives the number of listeners, each of whom has a list.
enum CrowdsenseStatus crowdsense_hearings_listener_count(const struct CrowdsenseHearings *hearings, size_t *count);

// Gives the length of all lists together.
enum CrowdsenseStatus crowdsense_hearings_pair_count(const struct CrowdsenseHearings *hearings, size_t *count);

// Gives one listener's list, which lives until the hearings are next written or freed.
enum CrowdsenseStatus crowdsense_hearings_list(const struct CrowdsenseHearings *hearings,
                                               size_t listener,
                                               struct CrowdsenseHeardList *list);

// Gathers all the lists into one table, which lives until the hearings are next written or freed.
enum CrowdsenseStatus crowdsense_hearings_table(struct CrowdsenseHearings *hearings,
                                                struct CrowdsenseHearingTable *table);

// Gives the routes of one listener's list, in its order. They live as long as that list.
enum CrowdsenseStatus crowdsense_hearings_routes(const struct CrowdsenseHearings *hearings,
                                                 size_t listener,
                                                 struct CrowdsenseRouteList *list);

// Says why a listener does or does not hear a noise, and writes the route's first legs, from the noise on, to `legs`,
// which has room for `capacity`. It reads the whole frame, so it is not for every pair.
enum CrowdsenseStatus crowdsense_engine_explain_hearing(const struct CrowdsenseEngine *engine,
                                                        const struct CrowdsenseScene *scene,
                                                        const struct CrowdsenseListeners *listeners,
                                                        const struct CrowdsenseNoises *noises,
                                                        size_t listener,
                                                        size_t noise,
                                                        struct CrowdsenseLeg *legs,
                                                        size_t capacity,
                                                        struct CrowdsenseRoute *route);

// Finds all the edges that routes may bend at now, on the engine's threads, so that no frame has to.
enum CrowdsenseStatus crowdsense_scene_prepare_routes(const struct CrowdsenseScene *scene,
                                                      const struct CrowdsenseEngine *engine);

// Says whether any occluder muffles a route. If none does, routes change nothing.
enum CrowdsenseStatus crowdsense_scene_muffles(const struct CrowdsenseScene *scene, bool *muffles);

enum CrowdsenseStatus crowdsense_scans_new(struct CrowdsenseScans **scans);

void crowdsense_scans_free(struct CrowdsenseScans *scans);

// Casts a pattern of rays from each observer, against the occluders on its mask and the targets' bodies, and writes
// what they meet first over `scans`. A frame may have as many rays as a fifth of the pair limit.
enum CrowdsenseStatus crowdsense_engine_scan(struct CrowdsenseEngine *engine,
                                             const struct CrowdsenseScene *scene,
                                             const struct CrowdsenseSight *sight,
                                             const struct CrowdsenseScanPattern *pattern,
                                             struct CrowdsenseScans *scans);

// Gives the arrays, which live until the scans are next written or freed.
enum CrowdsenseStatus crowdsense_scans_table(const struct CrowdsenseScans *scans, struct CrowdsenseScanTable *table);

// Builds a scene of fixed occluders.
enum CrowdsenseStatus crowdsense_scene_new(const struct CrowdsenseSceneSettings *settings,
                                           struct CrowdsenseScene **scene);

// Makes a scene that shares the fixed occluders, and has its own movable ones, haze and smoke.
enum CrowdsenseStatus crowdsense_scene_clone(const struct CrowdsenseScene *scene, struct CrowdsenseScene **clone);

void crowdsense_scene_free(struct CrowdsenseScene *scene);

// Adds an occluder that can be moved, switched off and removed, and gives its number.
enum CrowdsenseStatus crowdsense_scene_add(struct CrowdsenseScene *scene,
                                           const struct CrowdsenseOccluder *occluder,
                                           uint64_t *id);

// Adds a copy of a movable occluder as it was added, switched on and not yet placed, and gives its number. The two
// share their triangles, so a copy costs the same whatever its size.
enum CrowdsenseStatus crowdsense_scene_add_copy(struct CrowdsenseScene *scene, uint64_t original, uint64_t *id);

// Puts a movable occluder somewhere.
enum CrowdsenseStatus crowdsense_scene_place(struct CrowdsenseScene *scene,
                                             uint64_t id,
                                             const struct CrowdsensePlacement *placement);

// Puts a movable occluder in one world, or with null in every world, which is where it starts.
enum CrowdsenseStatus crowdsense_scene_set_world(struct CrowdsenseScene *scene, uint64_t id, const uint32_t *world);

// Switches a movable occluder on or off, for both sight and sound.
enum CrowdsenseStatus crowdsense_scene_set_enabled(struct CrowdsenseScene *scene, uint64_t id, bool enabled);

// Takes a movable occluder out for good. Its number is not used again.
enum CrowdsenseStatus crowdsense_scene_remove(struct CrowdsenseScene *scene, uint64_t id);

// Has space wrap round along an axis, between two doubles: a lower bound and an upper one. With null it does not wrap
// there. Smoke, routes, segments, views and maps do not wrap, and are refused.
enum CrowdsenseStatus crowdsense_scene_set_wrap(struct CrowdsenseScene *scene,
                                                enum CrowdsenseAxis axis,
                                                const double *bounds);

// Writes the three coordinates of its origin.
enum CrowdsenseStatus crowdsense_scene_origin(const struct CrowdsenseScene *scene, double *origin);

// Saves the scene, with its origin, its movable occluders and their numbers, its haze and its smoke.
enum CrowdsenseStatus crowdsense_scene_save(const struct CrowdsenseScene *scene,
                                            void *bytes,
                                            size_t capacity,
                                            size_t *count);

// Replaces the scene with a saved one, as crowdsense_tracker_load does a tracker.
enum CrowdsenseStatus crowdsense_scene_load(struct CrowdsenseScene *scene, const void *bytes, size_t count);

// Makes a schedule that lets `budget` observers look in each tick.
enum CrowdsenseStatus crowdsense_schedule_new(size_t budget, struct CrowdsenseSchedule **schedule);

// Makes a schedule that goes on from the same history, as a snapshot to roll back to.
enum CrowdsenseStatus crowdsense_schedule_clone(const struct CrowdsenseSchedule *schedule,
                                                struct CrowdsenseSchedule **clone);

void crowdsense_schedule_free(struct CrowdsenseSchedule *schedule);

// Picks who looks at `time`, in seconds, which must not go back: first the new and the woken, then those with the
// greatest age * priority, with ties by id. `priority` is a column of floats, by default the observers' own. `awake` has room for
// `capacity`, needs one for each observer, and may be the observers' own column.
enum CrowdsenseStatus crowdsense_schedule_pick(struct CrowdsenseSchedule *schedule,
                                               double time,
                                               const struct CrowdsenseObservers *observers,
                                               struct CrowdsenseColumn priority,
                                               bool *awake,
                                               size_t capacity);

// Puts the observer with this id among the first to look.
enum CrowdsenseStatus crowdsense_schedule_wake(struct CrowdsenseSchedule *schedule, uint64_t observer);

// Makes the observers of one world new again.
enum CrowdsenseStatus crowdsense_schedule_reset_world(struct CrowdsenseSchedule *schedule, uint32_t world);

// Gives how many observers may look in a tick.
enum CrowdsenseStatus crowdsense_schedule_budget(const struct CrowdsenseSchedule *schedule, size_t *budget);

// Changes how many observers may look in a tick.
enum CrowdsenseStatus crowdsense_schedule_set_budget(struct CrowdsenseSchedule *schedule, size_t budget);

// Gives the budget with which a frame should take `seconds`, going by the last frames. It changes nothing.
enum CrowdsenseStatus crowdsense_schedule_next_budget(const struct CrowdsenseSchedule *schedule,
                                                      double seconds,
                                                      const struct CrowdsenseFrameTime *frames,
                                                      size_t frame_count,
                                                      size_t *budget);

// Saves the schedule, with its budget.
enum CrowdsenseStatus crowdsense_schedule_save(const struct CrowdsenseSchedule *schedule,
                                               void *bytes,
                                               size_t capacity,
                                               size_t *count);

// Replaces the schedule with a saved one, as crowdsense_tracker_load does a tracker.
enum CrowdsenseStatus crowdsense_schedule_load(struct CrowdsenseSchedule *schedule, const void *bytes, size_t count);

enum CrowdsenseStatus crowdsense_hits_new(struct CrowdsenseHits **hits);

void crowdsense_hits_free(struct CrowdsenseHits *hits);

// Gives the number of segments, each of which has a list.
enum CrowdsenseStatus crowdsense_hits_segment_count(const struct CrowdsenseHits *hits, size_t *count);

// Gives the length of all lists together.
enum CrowdsenseStatus crowdsense_hits_hit_count(const struct CrowdsenseHits *hits, size_t *count);

// Copies one segment's hits to `list`, nearest first.
enum CrowdsenseStatus crowdsense_hits_list(const struct CrowdsenseHits *hits,
                                           size_t segment,
                                           struct CrowdsenseHit *list,
                                           size_t capacity,
                                           size_t *count);

// Says whether nothing, on any layer, blocks the open segment between two points of `dimensions` floats each. It
// asks in world 0, allocates nothing and starts no thread.
enum CrowdsenseStatus crowdsense_scene_is_clear(const struct CrowdsenseScene *scene,
                                                uint32_t dimensions,
                                                const float *from,
                                                const float *to,
                                                bool *clear);

// Finds the nearest occluder on a layer of `mask` that blocks such a segment. UINT32_MAX is every layer.
enum CrowdsenseStatus crowdsense_scene_first_hit(const struct CrowdsenseScene *scene,
                                                 uint32_t dimensions,
                                                 const float *from,
                                                 const float *to,
                                                 uint32_t mask,
                                                 struct CrowdsenseHit *hit);

// The same, for map coordinates.
enum CrowdsenseStatus crowdsense_scene_first_hit_of_doubles(const struct CrowdsenseScene *scene,
                                                            uint32_t dimensions,
                                                            const double *from,
                                                            const double *to,
                                                            uint32_t mask,
                                                            struct CrowdsenseHit *hit);

// Replaces all of a scene's smoke with a copy of `count` pieces. Where they overlap, their extinctions add up.
enum CrowdsenseStatus crowdsense_scene_set_smoke(struct CrowdsenseScene *scene,
                                                 const struct CrowdsenseSmoke *smoke,
                                                 size_t count);

// Sets the extinction of the air everywhere, per unit of length. It adds to that of any smoke.
enum CrowdsenseStatus crowdsense_scene_set_haze(struct CrowdsenseScene *scene, float extinction);

// Gives the extinction of the air everywhere.
enum CrowdsenseStatus crowdsense_scene_haze(const struct CrowdsenseScene *scene, float *extinction);

// Why this thread's last failed call failed, in UTF-8, or an empty text. Do not free it. The thread's next
// failure overwrites it.
const char *crowdsense_error_message(void);

// The library's release, such as "0.1.0". The text lives for ever.
const char *crowdsense_version(void);

enum CrowdsenseStatus crowdsense_reductions_new(struct CrowdsenseReductions **reductions);

void crowdsense_reductions_free(struct CrowdsenseReductions *reductions);

// Gives the arrays, which live until the reductions are next written or freed.
enum CrowdsenseStatus crowdsense_reductions_table(const struct CrowdsenseReductions *reductions,
                                                  struct CrowdsenseReductionTable *table);

enum CrowdsenseStatus crowdsense_nearest_new(struct CrowdsenseNearest **nearest);

void crowdsense_nearest_free(struct CrowdsenseNearest *nearest);

// Gives the arrays, which live until the nearest is next written or freed.
enum CrowdsenseStatus crowdsense_nearest_table(const struct CrowdsenseNearest *nearest,
                                               struct CrowdsenseNearestTable *table);

enum CrowdsenseStatus crowdsense_tracker_new(const struct CrowdsenseTrackerSettings *settings,
                                             struct CrowdsenseTracker **tracker);

// Makes a tracker that goes on from the same history, as a snapshot to roll back to. The two share their threads.
enum CrowdsenseStatus crowdsense_tracker_clone(const struct CrowdsenseTracker *tracker,
                                               struct CrowdsenseTracker **clone);

void crowdsense_tracker_free(struct CrowdsenseTracker *tracker);

// Takes in what crowdsense_engine_see found for `sight` at `time`, in seconds, which must not go back.
enum CrowdsenseStatus crowdsense_tracker_see(struct CrowdsenseTracker *tracker,
                                             double time,
                                             const struct CrowdsenseSight *sight,
                                             const struct CrowdsenseSightings *sightings);

// Takes in what crowdsense_engine_hear found for `listeners` at `time`, in seconds, which must not go back.
enum CrowdsenseStatus crowdsense_tracker_hear(struct CrowdsenseTracker *tracker,
                                              double time,
                                              const struct CrowdsenseListeners *listeners,
                                              const struct CrowdsenseHearings *hearings);

// Copies what changed in the last tick: for the removed observers, and then in the observers' order. Any
// hearings come last.
enum CrowdsenseStatus crowdsense_tracker_events(const struct CrowdsenseTracker *tracker,
                                                struct CrowdsenseEvent *events,
                                                size_t capacity,
                                                size_t *count);

// Copies the targets that the observer with this id sees, then those that it remembers. An unknown id has none.
enum CrowdsenseStatus crowdsense_tracker_contacts(const struct CrowdsenseTracker *tracker,
                                                  uint64_t observer,
                                                  struct CrowdsenseContact *contacts,
                                                  size_t capacity,
                                                  size_t *count);

// Gives what one observer knows of one target, by their ids.
enum CrowdsenseStatus crowdsense_tracker_contact(const struct CrowdsenseTracker *tracker,
                                                 uint64_t observer,
                                                 uint64_t target,
                                                 struct CrowdsenseContact *contact);

// Gives what the listener with this id last heard.
enum CrowdsenseStatus crowdsense_tracker_last_heard(const struct CrowdsenseTracker *tracker,
                                                    uint64_t listener,
                                                    struct CrowdsenseLastHeard *heard);

// Gives the seconds since the observer with this id last looked, which is the age of its contacts. It is 0 if the
// observer was awake in the last tick, infinite if it has never looked, and NaN for an unknown id.
enum CrowdsenseStatus crowdsense_tracker_age(const struct CrowdsenseTracker *tracker, uint64_t observer, double *age);

// Copies each observer's age, in the order of the last tick's observers.
enum CrowdsenseStatus crowdsense_tracker_ages(const struct CrowdsenseTracker *tracker,
                                              struct CrowdsenseAgeRow *rows,
                                              size_t capacity,
                                              size_t *count);

// Copies everyone's contacts, in the order of the last tick's observers.
enum CrowdsenseStatus crowdsense_tracker_all_contacts(const struct CrowdsenseTracker *tracker,
                                                      struct CrowdsenseContactRow *rows,
                                                      size_t capacity,
                                                      size_t *count);

// Sums up each observer's contacts that were last seen in one of its `categories`, a column of uint32_t, and of which its
// awareness is at least its `least_awareness`, a column of floats. By default every contact counts. The columns and the
// summaries have a row for each observer of the last tick.
enum CrowdsenseStatus crowdsense_tracker_summarize(struct CrowdsenseTracker *tracker,
                                                   struct CrowdsenseColumn categories,
                                                   struct CrowdsenseColumn least_awareness,
                                                   struct CrowdsenseSummary *summaries,
                                                   size_t capacity,
                                                   size_t *count);

// Copies what each listener last heard, in the order of the last tick's listeners.
enum CrowdsenseStatus crowdsense_tracker_all_last_heard(const struct CrowdsenseTracker *tracker,
                                                        struct CrowdsenseLastHeardRow *rows,
                                                        size_t capacity,
                                                        size_t *count);

// Forgets all about one world, with no events, as if the tracker were new there.
enum CrowdsenseStatus crowdsense_tracker_reset_world(struct CrowdsenseTracker *tracker, uint32_t world);

// Saves the tracker, with its settings but for its threads.
enum CrowdsenseStatus crowdsense_tracker_save(const struct CrowdsenseTracker *tracker,
                                              void *bytes,
                                              size_t capacity,
                                              size_t *count);

// Replaces the tracker with the save that `bytes` starts with, and keeps only its threads. A damaged save is a bad
// value and a newer one is unsupported, and both leave the tracker as it was.
enum CrowdsenseStatus crowdsense_tracker_load(struct CrowdsenseTracker *tracker, const void *bytes, size_t count);

enum CrowdsenseStatus crowdsense_views_new(struct CrowdsenseViews **views);

void crowdsense_views_free(struct CrowdsenseViews *views);

// Replaces the views with those of the observers of `sight`, traced by the engine.
enum CrowdsenseStatus crowdsense_views_trace(struct CrowdsenseViews *views,
                                             struct CrowdsenseEngine *engine,
                                             const struct CrowdsenseScene *scene,
                                             const struct CrowdsenseSight *sight,
                                             const struct CrowdsenseViewOptions *options);

// Gives the mesh, which lives until the views are next traced or freed.
enum CrowdsenseStatus crowdsense_views_mesh(const struct CrowdsenseViews *views, struct CrowdsenseViewMesh *mesh);

// Gives one view, by its observer's index or its place among the chosen ones. Its outline lives as long as the mesh.
enum CrowdsenseStatus crowdsense_views_get(const struct CrowdsenseViews *views,
                                           size_t index,
                                           struct CrowdsenseView *view);

// Copies the mesh's vertices as three doubles each, for map coordinates. `capacity` counts doubles.
enum CrowdsenseStatus crowdsense_views_vertices_of_doubles(const struct CrowdsenseViews *views,
                                                           double *vertices,
                                                           size_t capacity,
                                                           size_t *count);

// Copies the warnings of the engine's last frame, or of its perception's last tick.
enum CrowdsenseStatus crowdsense_engine_warnings(const struct CrowdsenseEngine *engine,
                                                 struct CrowdsenseWarning *warnings,
                                                 size_t capacity,
                                                 size_t *count);

// Sums up to 1024 terms over each observer's list, into `totals` at `observer * term_count + term`. That has room for
// `capacity`. No pair is stored.
enum CrowdsenseStatus crowdsense_engine_reduce_weighted(struct CrowdsenseEngine *engine,
                                                        const struct CrowdsenseScene *scene,
                                                        const struct CrowdsenseSight *sight,
                                                        const struct CrowdsenseTerm *terms,
                                                        size_t term_count,
                                                        struct CrowdsenseTotal *totals,
                                                        size_t capacity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CROWDSENSE_H */
