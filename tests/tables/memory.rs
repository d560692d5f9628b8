//! What the readers allocate.

use allocation_counter::measure;
use crowdsense::io::recording::{Recording, RecordingOptions};
use crowdsense::io::table::AgentTable;

use crate::file;

#[test]
fn a_longer_recording_takes_no_more_memory_even_as_people_come_and_go() {
    let peak = |count: usize| {
        let rows =
            (0..count).flat_map(|frame| (0..10).map(move |n| format!("{frame},p{},{frame},{n}\n", frame / 2 + n)));
        let file = file(format!("frame,id,x,y\n{}", rows.collect::<String>()));
        let read = || Recording::open(&file, &RecordingOptions::new()).unwrap().map(Result::unwrap).count();
        measure(|| assert_eq!(read(), count)).bytes_max
    };
    let (short, long) = (peak(400), peak(4000));
    assert!(long < short + short / 5, "{short} bytes grew to {long}");
}

#[test]
fn agents_take_no_allocation_per_row() {
    let allocations = |count: usize| {
        let rows: String = (0..count).map(|id| format!("\"agent {id}\";1,5;2,125;1;0;90;10\n")).collect();
        let file = file(format!("id;x;y;fx;fy;fov;range\n{rows}"));
        measure(|| assert_eq!(AgentTable::read(&file).unwrap().len(), count)).count_total
    };
    assert!(allocations(30_000) < allocations(3000) + 100);
}
