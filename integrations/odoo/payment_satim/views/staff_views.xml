<?xml version="1.0" encoding="utf-8"?>
<odoo>

    <record id="sale_order_form" model="ir.ui.view">
        <field name="name">sale.order.form.satim</field>
        <field name="model">sale.order</field>
        <field name="inherit_id" ref="sale.view_order_form"/>
        <field name="arch" type="xml">
            <xpath expr="/form/sheet" position="before">
                <field name="satim_summary" invisible="not satim_summary"/>
            </xpath>
        </field>
    </record>

    <record id="account_move_form" model="ir.ui.view">
        <field name="name">account.move.form.satim</field>
        <field name="model">account.move</field>
        <field name="inherit_id" ref="account.view_move_form"/>
        <field name="arch" type="xml">
            <xpath expr="/form/sheet" position="before">
                <field name="satim_summary" invisible="not satim_summary"/>
            </xpath>
        </field>
    </record>

    <record id="payment_transaction_form" model="ir.ui.view">
        <field name="name">payment.transaction.form.satim</field>
        <field name="model">payment.transaction</field>
        <field name="inherit_id" ref="payment.payment_transaction_form"/>
        <field name="arch" type="xml">
            <xpath expr="/form/sheet" position="before">
                <field name="satim_summary" invisible="not satim_summary"/>
            </xpath>
        </field>
    </record>

    <record id="payment_refund_wizard_form" model="ir.ui.view">
        <field name="name">payment.refund.wizard.form.satim</field>
        <field name="model">payment.refund.wizard</field>
        <field name="inherit_id" ref="account_payment.payment_refund_wizard_view_form"/>
        <field name="arch" type="xml">
            <field name="amount_to_refund" position="after">
                <!-- Sent back with the refund, to detect one that was made in the meantime. -->
                <field name="satim_balance_seen" invisible="1"/>
            </field>
        </field>
    </record>

</odoo>
