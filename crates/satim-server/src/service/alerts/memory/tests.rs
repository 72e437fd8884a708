use super::*;

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + second).unwrap()
}

/// Plays a round every two seconds. Gives the second of each e-mail, and whether it is news.
fn play(trouble: Trouble, seconds: i64, sight: impl Fn(i64) -> Sight) -> Vec<(i64, bool)> {
    let (mut memory, mut mails) = (Memory::default(), Vec::new());
    for second in (0..seconds).step_by(2) {
        let patience = SignedDuration::from_secs(120);
        let bulletin = memory.look(&[(trouble, sight(second))], at(second), patience);
        mails.extend((!bulletin.is_empty()).then_some((second, bulletin.over.is_empty())));
    }
    mails
}

fn open(count: i64, newest: i64) -> Sight {
    let (count, newest) = (count.unsigned_abs(), Some(at(newest)));
    Sight::counted((count > 0).then_some(Extent { count, newest }))
}

#[test]
fn a_review_is_told_within_seconds_and_then_only_its_end() {
    let mails = play(Trouble::Reviews, 900_000, |it| {
        open((it < 800_000).into(), 0)
    });
    assert_eq!(mails, [(4, true), (800_000, false)]);
}

#[test]
fn a_review_that_takes_the_place_of_another_is_news_and_one_that_is_closed_is_not() {
    let mails = play(Trouble::Reviews, 400, |second| match second {
        ..100 => open(2, 0),
        100..200 => open(2, 100),
        _ => open(1, 0),
    });
    assert_eq!(mails, [(4, true), (104, true)]);
}

#[test]
fn reviews_that_never_stop_coming_are_told_less_and_less_often() {
    let mails = play(Trouble::Reviews, 9000, |second| open(second + 1, second));
    let seconds = Vec::from_iter(mails.iter().map(|(second, _)| *second));
    assert_eq!(seconds, [8, 18, 78, 378, 1278, 4878, 8478]);
}

#[test]
fn more_dead_letters_are_told_once_a_day() {
    let mails = play(Trouble::Dead, 100_000, |second| open(second / 600 + 1, 0));
    assert_eq!(mails, [(4, true), (86_404, true)]);
}

#[test]
fn a_short_outage_is_not_told_and_a_gateway_that_flaps_is_told_once() {
    assert_eq!(play(Trouble::Gateway, 900, |it| Sight::of(it < 100)), []);
    let flapping = |second| Sight::of(second < 3600 && second % 100 < 50);
    let mails = play(Trouble::Gateway, 9000, flapping);
    assert_eq!(mails, [(120, true), (3670, false)]);
}

#[test]
fn what_cannot_be_seen_is_neither_told_nor_over() {
    for (seen_for, expected) in [(100, vec![]), (200, vec![(120, true)])] {
        let sight = |second| match second < seen_for {
            true => Sight::of(true),
            false => Sight::Unknown,
        };
        assert_eq!(play(Trouble::Gateway, 900, sight), expected);
    }
}

#[test]
fn a_clock_that_is_set_back_holds_no_alert_up() {
    let mut memory = Memory::default();
    let mut is_told = |second, sight| {
        let sights = [(Trouble::Reviews, sight)];
        !(memory.look(&sights, at(second), SignedDuration::ZERO)).is_empty()
    };
    assert!(!is_told(0, open(1, 0)) && is_told(4, open(1, 0)));
    assert!(!is_told(-86_400, open(2, 0)) && is_told(-86_390, open(2, 0)));
}
