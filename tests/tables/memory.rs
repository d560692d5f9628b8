//! What the readers allocate.
#![expect(unsafe_code, reason = "an allocator can only be written with it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crowdsense::io::recording::{Recording, RecordingOptions};
use crowdsense::io::table::AgentTable;

use crate::file;

#[derive(Clone, Copy, Default)]
struct Usage {
    allocations: usize,
    bytes: isize,
    peak: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { allocations: 0, bytes: 0, peak: 0 }) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Usage { allocations, bytes, peak } = USAGE.get();
        let bytes = bytes + layout.size() as isize;
        USAGE.set(Usage { allocations: allocations + 1, bytes, peak: peak.max(bytes) });
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USAGE.set(Usage { bytes: USAGE.get().bytes - layout.size() as isize, ..USAGE.get() });
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn usage(work: impl FnOnce()) -> Usage {
    USAGE.take();
    work();
    USAGE.get()
}

#[test]
fn a_longer_recording_takes_no_more_memory_even_as_people_come_and_go() {
    let peak = |count: usize| {
        let rows =
            (0..count).flat_map(|frame| (0..10).map(move |n| format!("{frame},p{},{frame},{n}\n", frame / 2 + n)));
        let file = file(format!("frame,id,x,y\n{}", rows.collect::<String>()));
        let read = || Recording::open(&file, &RecordingOptions::new()).unwrap().map(Result::unwrap).count();
        usage(|| assert_eq!(read(), count)).peak
    };
    let (short, long) = (peak(400), peak(4000));
    assert!(long < short + short / 5, "{short} bytes grew to {long}");
}

#[test]
fn agents_take_no_allocation_per_row() {
    let allocations = |count: usize| {
        let rows: String = (0..count).map(|id| format!("\"agent {id}\";1,5;2,125;1;0;90;10\n")).collect();
        let file = file(format!("id;x;y;fx;fy;fov;range\n{rows}"));
        usage(|| assert_eq!(AgentTable::read(&file).unwrap().len(), count)).allocations
    };
    assert!(allocations(10_000) < allocations(1000) + 100);
}
