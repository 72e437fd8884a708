use serde::de::DeserializeOwned;

use crate::{Database, JobId, Result};

const FIND: &str = "
    SELECT payload FROM inbox_jobs
    WHERE app = $1 AND environment = $2 AND id = $3 AND kind = $4 AND payload IS NOT NULL";

impl Database {
    /// What a job of this kind was enqueued with, for as long as the job is kept.
    #[doc(hidden)]
    pub async fn job_payload<T: DeserializeOwned>(
        &self,
        id: JobId,
        kind: &str,
    ) -> Result<Option<T>> {
        let row = self.scoped(FIND).bind(id.0).bind(kind).optional().await?;
        row.map(|row| crate::json::read("the job's payload", &row.get::<String>("payload")?))
            .transpose()
    }
}
