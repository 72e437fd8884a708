<?xml version="1.0" encoding="utf-8"?>
<odoo>

    <template id="redirect_form">
        <form t-att-action="checkout_url" method="get"/>
    </template>

    <template id="rounded_total" inherit_id="payment.method_form">
        <div name="o_payment_inline_form" position="before">
            <t t-if="provider_sudo.code == 'satim' and amount">
                <t t-set="satim_amount" t-value="provider_sudo._satim_chargeable(amount)"/>
                <p t-if="currency.compare_amounts(satim_amount, amount)" name="o_satim_rounded_total" class="mb-0 ms-4 small">
                    <t>Rounded down to whole dinars, you pay:</t>
                    <strong t-out="satim_amount" t-options="{'widget': 'monetary', 'display_currency': currency}"/>
                </p>
            </t>
        </div>
    </template>

    <template id="being_checked">
        <t t-call="portal.frontend_layout">
            <div class="container py-5">
                <div name="o_satim_being_checked" class="alert alert-warning" role="alert">
                    <h1 class="h4">Your payment is being checked</h1>
                    <p class="mb-0">Please do not pay again. Reload this page in a few minutes, or contact us.</p>
                </div>
            </div>
        </t>
    </template>

    <template id="summary">
        <div t-foreach="transactions" t-as="tx" class="o_satim_summary border rounded p-2 mb-2">
            <div class="d-flex flex-wrap column-gap-3">
                <strong t-field="tx.payment_method_id.name"/>
                <span t-field="tx.amount"/>
                <span t-field="tx.state"/>
                <div t-if="tx.satim_order_number">Order number: <bdi t-out="tx.satim_order_number"/></div>
                <div t-if="tx.satim_approval_code">Approval code: <bdi t-out="tx.satim_approval_code"/></div>
                <a t-if="tx.satim_receipt_url" t-att-href="tx.satim_receipt_url" target="_blank" rel="noreferrer">Receipt</a>
                <a t-if="tx.payment_id" t-attf-href="/odoo/account.payment/{{tx.payment_id.id}}">Payment and refunds</a>
            </div>
            <div t-foreach="tx._satim_refunds('done').sorted('id')" t-as="refund">
                Refunded: <span t-out="-refund.amount" t-options="{'widget': 'monetary', 'display_currency': tx.currency_id}"/>
            </div>
            <div t-foreach="tx._satim_refunds('error', 'cancel').sorted('id')" t-as="refund" class="text-muted">
                Refund that failed: <span t-out="-refund.amount" t-options="{'widget': 'monetary', 'display_currency': tx.currency_id}"/>
            </div>
            <div t-foreach="tx._satim_unsettled()" t-as="unsettled" class="text-warning-emphasis fw-bold">
                <t t-if="unsettled == tx">Capture with an unknown outcome:</t>
                <t t-else="">Refund with an unknown outcome:</t>
                <span t-out="abs(unsettled.amount)" t-options="{'widget': 'monetary', 'display_currency': tx.currency_id}"/>
            </div>
            <div t-if="tx.satim_problem" class="text-danger fw-bold">
                <span t-field="tx.satim_problem"/> <code t-if="tx.satim_review_reason" t-out="tx.satim_review_reason"/>
            </div>
        </div>
    </template>

</odoo>
