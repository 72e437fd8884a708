//! Going from one of a person's merchants to another.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::response::Response;

use crate::service::Service;
use crate::settings::Role;
use crate::web::console::access::Session;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::console::{PAGE_SIZE, merchant_path};
use crate::web::page;

/// A shorter list is quicker to read than to search.
const SEARCHED_FROM: usize = 10;

#[derive(Template)]
#[template(path = "console/people/switch.html")]
struct SwitchPage<'a> {
    frame: Frame<'a>,
    choices: Vec<Choice>,
    has_search: bool,
    has_more: bool,
}

struct Choice {
    name: String,
    title: String,
    role: Role,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Response {
    let mut choices = choices(&visit.console.service, &session);
    let (has_search, wanted) = (
        choices.len() >= SEARCHED_FROM,
        visit.field("q").to_lowercase(),
    );
    let matches = |text: &str| text.to_lowercase().contains(&wanted);
    choices.retain(|it| matches(&it.name) || matches(&it.title));
    let has_more = choices.len() > PAGE_SIZE;
    choices.truncate(PAGE_SIZE);
    let page = SwitchPage {
        frame: visit.frame(),
        choices,
        has_search,
        has_more,
    };
    page::render(StatusCode::OK, &page)
}

/// Where the console's root leads somebody who has nothing to see at the home merchant.
pub(in crate::web::console) fn first_page(visit: &Visit, session: &Session) -> Option<String> {
    if session.is_administrator() {
        return visit.frame().is_vacant_home().then(|| "/merchants".into());
    }
    if visit.role.is_some() {
        return None;
    }
    let first = choices(&visit.console.service, session).into_iter().next();
    Some(first.map_or("/switch".into(), |it| merchant_path::of(&it.name)))
}

fn choices(service: &Service, session: &Session) -> Vec<Choice> {
    let listing = service.listing();
    let home = (service.name(), &service.settings.shop.name);
    let all = std::iter::once(home).chain(listing.stored().map(|it| (&*it.name, &it.title)));
    let choice = |(name, title): (&str, &String)| {
        let role = session.role_at(name)?;
        Some(Choice {
            name: name.into(),
            title: title.clone(),
            role,
        })
    };
    let mut choices = Vec::from_iter(all.filter_map(choice));
    choices.sort_by_cached_key(|it| it.title.to_lowercase());
    choices
}
