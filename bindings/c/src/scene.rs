//! The scene's handle.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicBool, Ordering};

use crowdsense::{Axis, Error, Scene};

use crate::occluder::{self, CrowdsenseAxis, CrowdsenseOccluder, CrowdsensePlacement};
use crate::pointer::{answer, array, create, free, given};
use crate::pool::Pool;
use crate::sized::{self, Growable};
use crate::status::{CrowdsenseStatus, Failure, Result, guard};

/// Everything that blocks sight or muffles sound. Its fixed occluders are numbered from zero in the order given, and
/// the movable ones go on from there.
pub struct CrowdsenseScene {
    pub(crate) scene: Scene,
    /// Whether the next question may rebuild the tree of movable occluders.
    changed: AtomicBool,
}

/// A scene's fixed part. The default is empty.
#[repr(C)]
pub struct CrowdsenseSceneSettings {
    size: usize,
    /// Orients walls, polygons and bodies; y by default. It must be z for a 2D crowd.
    up: CrowdsenseAxis,
    /// The threads that build it, up to 1024; one a core by default. They end before the call returns.
    threads: u32,
    occluders: *const CrowdsenseOccluder,
    occluder_count: usize,
}

// SAFETY: it is `repr(C)`, its size comes first, and it holds only numbers and raw pointers.
unsafe impl Growable for CrowdsenseSceneSettings {}

/// Where a segment first meets an occluder.
#[repr(C)]
#[derive(Default)]
pub struct CrowdsenseHit {
    /// False if the segment is clear, and then the rest is zero.
    found: bool,
    occluder: u64,
    point: [f32; 3],
    /// From the segment's start.
    distance: f32,
}

impl CrowdsenseScene {
    fn change<T>(&mut self, change: impl FnOnce(&mut Scene) -> std::result::Result<T, Error>) -> Result<T> {
        *self.changed.get_mut() = true;
        Ok(change(&mut self.scene)?)
    }

    /// The scene, for questions on the host's thread. A rebuild there would start rayon's global pool, so any that is
    /// due is set off first, on a thread that ends.
    pub(crate) fn settled(&self) -> Result<&Scene> {
        if self.changed.load(Ordering::Acquire) {
            Pool::new("threads", 1)?.run(|| self.scene.is_clear([0.0; 3], [1.0; 3]))?;
            self.changed.store(false, Ordering::Release);
        }
        Ok(&self.scene)
    }
}

/// Builds a scene of fixed occluders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crowdsense_scene_new(
    settings: *const CrowdsenseSceneSettings,
    scene: Option<&mut MaybeUninit<*mut CrowdsenseScene>>,
) -> CrowdsenseStatus {
    create("scene", scene, || {
        // SAFETY: the host vouches for its struct.
        let settings = unsafe { sized::read("settings", settings) }?;
        // SAFETY: and for the array in it.
        let occluders = unsafe { occluder::read_all(settings.occluders, settings.occluder_count) }?;
        let up = occluder::axis("scene.up", settings.up, Axis::default())?;
        let scene = Pool::new("scene.threads", settings.threads)?.run(|| Scene::new(up, occluders))?;
        Ok(CrowdsenseScene { scene, changed: false.into() })
    })
}

/// Makes a scene that shares the fixed occluders, and has its own copy of the movable ones.
#[unsafe(no_mangle)]
pub extern "C" fn crowdsense_scene_clone(
    scene: Option<&CrowdsenseScene>,
    clone: Option<&mut MaybeUninit<*mut CrowdsenseScene>>,
) -> CrowdsenseStatus {
    create("clone", clone, || Ok(CrowdsenseScene { scene: given("scene", scene)?.scene.clone(), changed: true.into() }))
}

/// Frees a scene. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn crowdsense_scene_free(scene: Option<Box<CrowdsenseScene>>) {
    free(scene);
}

/// Adds an occluder that can be moved, switched off and removed, and gives its number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crowdsense_scene_add(
    scene: Option<&mut CrowdsenseScene>,
    occluder: *const CrowdsenseOccluder,
    id: Option<&mut MaybeUninit<u64>>,
) -> CrowdsenseStatus {
    answer("id", id, || {
        // SAFETY: the host vouches for its struct.
        let occluder = unsafe { sized::read("occluder", occluder) }?.to_occluder()?;
        given("scene", scene)?.change(|scene| scene.add(occluder).map(u64::from))
    })
}

/// Puts a movable occluder somewhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crowdsense_scene_place(
    scene: Option<&mut CrowdsenseScene>,
    id: u64,
    placement: *const CrowdsensePlacement,
) -> CrowdsenseStatus {
    guard(|| {
        let scene = given("scene", scene)?;
        // SAFETY: the host vouches for its struct.
        let placement = unsafe { sized::read("placement", placement) }?.to_placement(scene.scene.up())?;
        scene.change(|scene| scene.place(id.into(), placement))
    })
}

/// Switches a movable occluder on or off, for both sight and sound.
#[unsafe(no_mangle)]
pub extern "C" fn crowdsense_scene_set_enabled(
    scene: Option<&mut CrowdsenseScene>,
    id: u64,
    enabled: bool,
) -> CrowdsenseStatus {
    guard(|| given("scene", scene)?.change(|scene| scene.set_enabled(id.into(), enabled)))
}

/// Takes a movable occluder out for good. Its number is not used again.
#[unsafe(no_mangle)]
pub extern "C" fn crowdsense_scene_remove(scene: Option<&mut CrowdsenseScene>, id: u64) -> CrowdsenseStatus {
    guard(|| given("scene", scene)?.change(|scene| scene.remove(id.into())))
}

/// Finds the nearest occluder, on a layer of `mask`, that blocks the open segment between two points of `dimensions`
/// floats each. UINT32_MAX is every layer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn crowdsense_scene_first_hit(
    scene: Option<&CrowdsenseScene>,
    dimensions: u32,
    from: *const f32,
    to: *const f32,
    mask: u32,
    hit: Option<&mut MaybeUninit<CrowdsenseHit>>,
) -> CrowdsenseStatus {
    answer("hit", hit, || {
        let scene = given("scene", scene)?.settled()?;
        // SAFETY: the host vouches for `dimensions` floats at each end.
        let hit = unsafe {
            match dimensions {
                2 => scene.first_hit(point::<2>("from", from)?, point::<2>("to", to)?, mask)?,
                3 => scene.first_hit(point::<3>("from", from)?, point::<3>("to", to)?, mask)?,
                other => return Err(Failure::bad("dimensions", other, "2 or 3")),
            }
        };
        Ok(hit.map_or_else(CrowdsenseHit::default, |hit| CrowdsenseHit {
            found: true,
            occluder: hit.occluder.into(),
            point: hit.point,
            distance: hit.distance,
        }))
    })
}

/// # Safety
/// `first` is null or points at `D` floats.
unsafe fn point<const D: usize>(field: &str, first: *const f32) -> Result<[f32; D]> {
    // SAFETY: the caller's promise.
    Ok(unsafe { array(field, first.cast(), 1) }?[0])
}
