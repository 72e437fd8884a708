<?xml version="1.0" encoding="utf-8"?>
<odoo>

    <record id="payment_provider_form" model="ir.ui.view">
        <field name="name">satim Provider Form</field>
        <field name="model">payment.provider</field>
        <field name="inherit_id" ref="payment.payment_provider_form"/>
        <field name="arch" type="xml">
            <group name="provider_credentials" position="inside">
                <group invisible="code != 'satim'">
                    <field name="satim_url" placeholder="https://pay.example.dz"/>
                    <field name="satim_pasted_key" password="True" placeholder="Never shown again"/>
                    <div colspan="2" class="alert alert-danger" role="alert" invisible="not satim_is_copy">This database was copied or renamed, so card payments are paused. In the real shop, paste the API key again. In a copy, use a test service.</div>
                    <div colspan="2">
                        <button name="action_satim_connect" type="object" string="Connect" class="btn-primary"/>
                    </div>
                </group>
                <group invisible="code != 'satim' or not satim_merchant">
                    <field name="satim_merchant"/>
                    <field name="satim_environment"/>
                    <field name="satim_allows_centimes"/>
                    <field name="satim_webhook" invisible="not satim_webhook"/>
                    <div colspan="2" class="text-muted" invisible="not satim_webhook">If the webhook cannot reach this shop, Odoo still checks each open payment every 5 minutes.</div>
                    <div colspan="2" class="alert alert-warning" role="alert" invisible="not satim_webhook_error">
                        <p>The webhook could not be registered. The shop still works, because Odoo checks each open payment every 5 minutes.</p>
                        <field name="satim_webhook_error"/>
                    </div>
                    <div colspan="2" class="alert alert-danger" role="alert" invisible="not satim_is_suspended">This merchant is suspended in satim, so customers cannot pay by card.</div>
                </group>
            </group>
        </field>
    </record>

</odoo>
