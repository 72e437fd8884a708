<?xml version="1.0" encoding="utf-8"?>
<odoo noupdate="1">

    <record id="payment_method_cib_edahabia" model="payment.method">
        <field name="name">CIB / Edahabia</field>
        <field name="code">cib_edahabia</field>
        <field name="sequence">5</field>
        <field name="active">False</field>
        <field name="image" type="base64" file="payment/static/img/card.png"/>
        <field name="support_manual_capture">full_only</field>
        <field name="support_refund">partial</field>
        <field name="supported_currency_ids" eval="[Command.set([ref('base.DZD')])]"/>
    </record>

    <record id="payment_provider_satim" model="payment.provider">
        <field name="name">satim</field>
        <field name="code">satim</field>
        <field name="image_128" type="base64" file="payment/static/img/card.png"/>
        <field name="module_id" ref="base.module_payment_satim"/>
        <field name="redirect_form_view_id" ref="redirect_form"/>
        <field name="payment_method_ids" eval="[Command.set([ref('payment_method_cib_edahabia')])]"/>
    </record>

    <record id="product_rounding" model="product.product">
        <field name="name">Rounding</field>
        <field name="type">service</field>
        <field name="invoice_policy">order</field>
        <field name="list_price">0</field>
        <field name="sale_ok" eval="False"/>
        <field name="purchase_ok" eval="False"/>
        <field name="taxes_id" eval="[Command.clear()]"/>
    </record>

    <record id="activity_type_check_payment" model="mail.activity.type">
        <field name="name">Check a card payment</field>
        <field name="icon">fa-credit-card</field>
        <field name="decoration_type">warning</field>
    </record>

    <record id="cron_catch_up" model="ir.cron">
        <field name="name">satim: Check payments</field>
        <field name="model_id" ref="payment.model_payment_transaction"/>
        <field name="state">code</field>
        <field name="code">model._cron_satim_catch_up()</field>
        <field name="user_id" ref="base.user_root"/>
        <field name="interval_number">5</field>
        <field name="interval_type">minutes</field>
    </record>

</odoo>
