//! Registers an order with a running simulator, and prints its payment page.
//!
//! Start `satim simulator`, then give this the base URL that it prints.

use satim::{Amount, Client, Credentials, Environment, Registration};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let base_url = std::env::args().nth(1).ok_or("usage: register BASE_URL")?;
    // The simulator's login.
    let credentials = Credentials::new("merchant", "password", "E000000001")?;
    let client = Client::builder(Environment::Test, credentials)
        .base_url(base_url)
        .build()?;

    let registration = Registration::new(
        Amount::from_dinars(1500)?,
        "https://shop.example/return".parse()?,
    );
    println!("{}", client.register(&registration).await?.form_url());
    Ok(())
}
