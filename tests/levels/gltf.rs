use base64::Engine;
use serde_json::{Value, json};

use crate::*;

/// Four corners of the unit square in turn, six indices, and a sparse index of 2 with the value (1, 3, 0).
fn buffer() -> Vec<u8> {
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let corners = floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
    [corners, vec![0, 1, 2, 0, 2, 3, 2, 0], floats(&[1.0, 3.0, 0.0])].concat()
}

/// The unit square, with the values at some JSON pointers set.
pub fn square(changes: &[(&str, Value)]) -> String {
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(buffer()));
    let mut document = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"name": "pane", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"name": "glass"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "type": "SCALAR", "count": 6},
            {"componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 68}, {"buffer": 0, "byteLength": 48, "byteStride": 12}],
        "buffers": [{"uri": uri, "byteLength": 68}],
    });
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        document.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    document.to_string()
}

pub fn glb() -> Vec<u8> {
    let json = format!("{:1024}", square(&[("/buffers", json!([{"byteLength": 68}]))]));
    let word = |number: u32| number.to_le_bytes();
    [b"glTF", &word(2), &word(28 + 1024 + 68), &word(1024), b"JSON", json.as_bytes(), &word(68), b"BIN\0", &buffer()]
        .concat()
}

pub fn sparse() -> (&'static str, Value) {
    let indices = json!({"bufferView": 0, "byteOffset": 54, "componentType": 5123});
    ("/accessors/0/sparse", json!({"count": 1, "indices": indices, "values": {"bufferView": 0, "byteOffset": 56}}))
}

pub fn instances(accessor: usize) -> (&'static str, Value) {
    ("/nodes/0/extensions", json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": accessor}}}))
}

#[test]
fn buffers_may_be_embedded_binary_or_beside_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gltf");
    std::fs::write(&path, square(&[("/buffers/0/uri", json!("caf%C3%A9%20one.bin"))])).unwrap();
    std::fs::write(folder.path().join("café one.bin"), buffer()).unwrap();
    for level in [read("a.gltf", square(&[])), read("a.glb", glb()), Level::read(path, &LevelOptions::new()).unwrap()] {
        assert_eq!((level.triangles(), level.area(), level.bounds()), (2, 1.0, [[0.0; 3], [1.0, 1.0, 0.0]]));
    }
}

#[test]
fn transforms_compose_and_keep_their_centimetres() {
    let half = 0.5_f64.sqrt();
    let nodes = json!([
        {"name": "house", "children": [1], "translation": [5_330_000.01, 0, 0], "rotation": [0, 0, half, half], "scale": [2, 3, 1]},
        {"name": "window", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 4, 1]},
        {"name": "not in the scene", "mesh": 0},
    ]);
    let level = read("a.gltf", square(&[("/nodes", nodes)]));
    for (actual, expected) in level.bounds().concat().into_iter().zip([5_329_997.01, 2.0, 4.0, 5_330_000.01, 4.0, 4.0])
    {
        assert_near(actual, expected, 1e-6);
    }
    assert_eq!(part_names(&level), ["house / window / pane / glass"]);
}

#[test]
fn strips_fans_and_sparse_accessors() {
    // With the third corner moved to (1, 3), the strip's two triangles and the fan's differ in area.
    let area = |mode: u8| {
        let primitives =
            json!([{"attributes": {"POSITION": 0}, "mode": mode}, {"attributes": {"POSITION": 0}, "mode": 1}]);
        read("a.gltf", square(&[("/meshes/0/primitives", primitives), sparse()])).area()
    };
    assert_eq!((area(5), area(6)), (1.5 + 1.5, 1.5 + 0.5));
}

#[test]
fn instances_are_placed_within_their_node() {
    let level = read("a.gltf", square(&[instances(0), ("/nodes/0/scale", json!([10, 10, 10]))]));
    assert_eq!((level.triangles(), level.area(), level.bounds()), (8, 400.0, [[0.0; 3], [20.0, 20.0, 0.0]]));
}

#[test]
fn quantized_positions_are_read_at_their_stride() {
    // The upper half of the float 1 is the integer 0x3f80. Here the square's x becomes x, and its y becomes z.
    let quantized = [
        ("/extensionsRequired", json!(["KHR_mesh_quantization", "KHR_texture_basisu"])),
        ("/accessors/0/bufferView", json!(1)),
        ("/accessors/0/byteOffset", json!(2)),
        ("/accessors/0/componentType", json!(5122)),
        ("/accessors/0/normalized", json!(true)),
    ];
    let side = f64::from(0x3f80) / 32767.0;
    assert_eq!(read("a.gltf", square(&quantized)).bounds(), [[0.0; 3], [side, 0.0, side]]);
}

#[test]
fn compression_is_refused_by_name() {
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "ACME_new_geometry"] {
        assert_refused("a.gltf", square(&[("/extensionsRequired", json!([name]))]), name);
    }
    let undeclared = json!([{"attributes": {"POSITION": 2}, "extensions": {"KHR_draco_mesh_compression": {}}}]);
    assert_refused("a.gltf", square(&[("/meshes/0/primitives", undeclared)]), "Draco");
}

#[test]
fn damaged_and_explosive_files_are_refused() {
    let chain = |children: fn(usize) -> Value, length| (1..length).map(children).chain([json!({"mesh": 0})]).collect();
    for (change, cause) in [
        (("/nodes/0/children", json!([0])), "node 0 is in a cycle"),
        (("/nodes", chain(|next| json!({"children": [next, next]}), 60)), "more than one parent"),
        (("/nodes", chain(|next| json!({"children": [next]}), 1000)), "limit of 128"),
        (("/nodes/0/children", json!([9])), "node 9 is out of range"),
        (("/nodes/0/mesh", json!(9)), "mesh 9 is out of range"),
        (("/nodes", json!([{}])), "no faces"),
        (instances(2), "limit of 50000000"),
        (("/accessors/0/count", json!(3)), "vertex 3 is out of range"),
        (("/accessors/0/count", json!(u64::MAX)), "run past the end"),
        (("/accessors/0/type", json!("VEC2")), "3 components"),
        (("/buffers/0/byteLength", json!(69)), "truncated"),
        (("/buffers/0/byteLength", json!(1_u64 << 40)), "limit of 2 GiB"),
        (("/buffers/0/uri", json!("absent.bin")), "absent.bin"),
        (("/buffers/0/uri", json!("file:///a.bin")), "not a path relative"),
    ] {
        assert_refused("a.gltf", square(&[change]), cause);
    }
    assert_refused("a.glb", &glb()[..500], "truncated");
    assert_refused("a.glb", b"glTF\x02\0\0\0\0\0\0\0", "claims 0 bytes");
}
