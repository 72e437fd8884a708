use crate::{Error, Fault, Login, Order, Simulator, Target};

/// Several merchants. A control that names a login fails with [`Error::UnknownLogin`] if there is
/// no such login.
impl Simulator {
    /// Every login, by name.
    pub fn logins(&self) -> Vec<Login> {
        self.shared.lock().logins.all()
    }

    /// Adds a login, or replaces the one that has its name. That one's orders stay its own.
    pub fn add_login(&self, login: Login) {
        self.shared.lock().logins.put(login);
    }

    /// From now on, calls with the old password get error code 5.
    pub fn set_password(&self, username: &str, password: &str) -> Result<(), Error> {
        let logins = &mut self.shared.lock().logins;
        let mut login = logins.find(username)?.clone();
        login.password = password.into();
        logins.put(login);
        Ok(())
    }

    /// The orders that this login registered, oldest first.
    pub fn orders_of(&self, username: &str) -> Vec<Order> {
        let ledger = &self.shared.lock().ledger;
        let own = ledger
            .keys()
            .filter(|key| ledger[*key].terms.login == username);
        own.map(|key| ledger.order(key)).collect()
    }

    /// This login's next `times` matching calls meet the fault; with `None`, all do until it is
    /// cleared. Other logins are served as usual.
    pub fn fault_for(
        &self,
        username: &str,
        on: impl Into<Target>,
        fault: Fault,
        times: Option<u32>,
    ) -> Result<(), Error> {
        let mut gateway = self.shared.lock();
        gateway.logins.find(username)?;
        gateway.faults.arm(Some(username), on.into(), fault, times);
        Ok(())
    }

    /// Forgets the faults that wait for this login alone.
    pub fn clear_faults_for(&self, username: &str) {
        self.shared.lock().faults.clear_for(username);
    }
}
