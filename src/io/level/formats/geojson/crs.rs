//! The `crs` member, which GDAL and QGIS write for a projected file.

use geojson::JsonObject;

use crate::io::level::fault::{Fault, quoted, refuse};

/// Web Mercator under its several codes, and World Mercator.
const MERCATOR: [u32; 6] = [3857, 3785, 900_913, 102_100, 102_113, 3395];

/// Such as `urn:ogc:def:crs:EPSG::25832`.
pub(super) fn name(members: &Option<JsonObject>) -> Option<String> {
    members.as_ref()?.get("crs")?["properties"]["name"].as_str().map(Into::into)
}

/// Refuses a system whose lengths are known to be stretched, and warns of one that might be in feet.
pub(super) fn check_metres(name: &str) -> Result<Option<String>, Fault> {
    match name.rsplit([':', '/']).next().and_then(|code| code.parse().ok()) {
        Some(code) if MERCATOR.contains(&code) => refuse!(
            "its `crs` is {}, a Mercator projection, which stretches lengths; export it in EPSG:4326 or in UTM",
            quoted(name)
        ),
        // UTM on ETRS 89 and on WGS 84.
        Some(25828..=25838 | 32601..=32660 | 32701..=32760) => Ok(None),
        _ => Ok(Some(format!("its `crs` is {}, whose unit is taken to be the metre", quoted(name)))),
    }
}
