//! Prints the digest that every processor must agree on.

fn main() {
    println!("{:x}", filterlab_cross::digest());
}
