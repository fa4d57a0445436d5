pub fn run(_: Vec<&str>) -> Result<(), ()> { Ok(()) }
