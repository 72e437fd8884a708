//! What the OpenAPI document must spell out for the generators of clients.

use std::collections::BTreeSet;

use utoipa::PartialSchema;
use utoipa::openapi::schema::{
    AdditionalProperties, AnyOfBuilder, ArrayItems, Components, Schema, SchemaType, Type,
};
use utoipa::openapi::{Ref, RefOr};

/// How the name of a schema that the shop sends ends. Its enums stay closed, as satim reads them.
const SENT_BY_THE_SHOP: &str = "Request";

pub(super) fn spell_out(components: &mut Components) {
    let enums: BTreeSet<_> = (components.schemas.iter())
        .filter(|(_, it)| matches!(it, RefOr::T(Schema::Object(it)) if it.enum_values.is_some()))
        .map(|(name, _)| Ref::from_schema_name(name).ref_location)
        .collect();
    for (name, schema) in &mut components.schemas {
        visit(schema, &allow_any_field);
        if !name.ends_with(SENT_BY_THE_SHOP) {
            visit(schema, &|part| allow_later_values(part, &enums));
        }
    }
}

/// An object with no field of ours is the shop's own. A generator would take it to be always empty.
fn allow_any_field(part: &mut RefOr<Schema>) {
    let RefOr::T(Schema::Object(object)) = part else {
        return;
    };
    let is_object = match &object.schema_type {
        SchemaType::Type(only) => *only == Type::Object,
        SchemaType::Array(types) => types.contains(&Type::Object),
        SchemaType::AnyValue => false,
    };
    if is_object && object.properties.is_empty() {
        let any = || Box::new(AdditionalProperties::FreeForm(true));
        object.additional_properties.get_or_insert_with(any);
    }
}

/// Makes it "one of these, or another text". A client then has names for today's values, and
/// does not refuse those of a later release.
fn allow_later_values(part: &mut RefOr<Schema>, enums: &BTreeSet<String>) {
    if let RefOr::Ref(known) = part
        && enums.contains(&known.ref_location)
    {
        let description = Some(std::mem::take(&mut known.description)).filter(|it| !it.is_empty());
        let either = AnyOfBuilder::new()
            .item(known.clone())
            .item(String::schema());
        *part = Schema::AnyOf(either.description(description).build()).into();
    }
}

/// Innermost first, so that what `change` adds is not visited.
fn visit(schema: &mut RefOr<Schema>, change: &impl Fn(&mut RefOr<Schema>)) {
    let parts = match schema {
        RefOr::T(Schema::Object(object)) => object.properties.values_mut().collect(),
        RefOr::T(Schema::OneOf(choices)) => choices.items.iter_mut().collect(),
        RefOr::T(Schema::AllOf(parts)) => parts.items.iter_mut().collect(),
        RefOr::T(Schema::Array(array)) => match &mut array.items {
            ArrayItems::RefOrSchema(item) => vec![&mut **item],
            _ => Vec::new(),
        },
        _ => Vec::new(),
    };
    for part in parts {
        visit(part, change);
    }
    change(schema);
}
