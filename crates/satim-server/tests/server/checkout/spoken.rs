//! The spoken captcha, as heard by a listener who knows the ten words.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::json;
use testkit::{TestDatabase, eventually, repository_root};

use super::customer::{Customer, between};
use crate::harness::Shop;

fn distance(first: &[f32], second: &[f32]) -> f32 {
    first.iter().zip(second).map(|(a, b)| (a - b).abs()).sum()
}

/// The samples of a recording, and how many make a second.
fn decode(wav: &[u8]) -> (Vec<f32>, usize) {
    let reader = hound::WavReader::new(wav).unwrap();
    let second = reader.spec().sample_rate as usize;
    let samples = reader.into_samples::<i8>().map(|it| f32::from(it.unwrap()));
    (samples.collect(), second)
}

/// The outline of each word: its loudness and its sharpness, at twelve moments.
fn words_in(samples: &[f32], second: usize) -> Vec<Vec<f32>> {
    let loud: Vec<_> = (0..samples.len())
        .filter(|&at| samples[at].abs() > 16.0)
        .collect();
    let outline = |word: &[usize]| {
        let word = &samples[word[0]..word[word.len() - 1]];
        let moments = word.chunks_exact(word.len() / 12).take(12);
        let measures = moments.flat_map(|moment| {
            let loudness: f32 = moment.iter().map(|it| it.abs()).sum();
            [loudness, distance(moment, &moment[1..])].map(|it| it / moment.len() as f32)
        });
        measures.collect()
    };
    loud.chunk_by(|a, b| b - a < second * 3 / 10)
        .filter(|word| word.len() > 12)
        .map(outline)
        .collect()
}

/// Asks for the spoken captcha, and types what it hears. False if that was refused.
async fn listen_and_pay(customer: &Customer<'_>, known: &[Vec<f32>]) -> bool {
    let to_the_sound = customer.post("", &[("listen", "")]).await;
    let query = to_the_sound.header("location").strip_prefix(&customer.path);
    let page = customer.get(query.unwrap()).await.text();
    let wav = BASE64_STANDARD.decode(between(&page, "audio/wav;base64,", "\""));
    let (samples, second) = decode(&wav.unwrap());
    let heard = words_in(&samples, second).into_iter().map(|word| {
        let nearest = (0..10)
            .min_by(|&a, &b| distance(&word, &known[a]).total_cmp(&distance(&word, &known[b])));
        nearest.unwrap().to_string()
    });
    let challenge = between(&page, "name=\"challenge\" value=\"", "\"");
    let typed: String = heard.collect();
    customer.submit(challenge, &typed).await.status == 303
}

#[tokio::test]
async fn a_customer_who_only_listens_gets_through_in_each_language() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    for language in ["fr", "ar", "en"] {
        let voice = repository_root().join(format!("crates/satim-server/voices/{language}.wav"));
        let (voice, second) = decode(&std::fs::read(voice).unwrap());
        let known: Vec<_> = voice
            .chunks(second)
            .flat_map(|it| words_in(it, second))
            .collect();
        assert_eq!(known.len(), 10);
        let customer = Customer::of_new(&shop, json!({ "language": language })).await;
        // This listener sometimes mishears, and asks again. A guess is right once in 100,000.
        eventually(language, || listen_and_pay(&customer, &known)).await;
    }
}
