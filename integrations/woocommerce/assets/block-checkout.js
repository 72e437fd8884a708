// The method in the block checkout. The server says when it is offered.
(() => {
  const { createElement } = window.wp.element;
  const { priceFormat, wcBlocksRegistry, wcSettings } = window.wc;
  const name = "satim_payments";
  /** @type {{title: string, description: string, rounding: string | null}} */
  const { title, description, rounding } = wcSettings.getPaymentMethodData(name);

  /** @param {{billing?: {cartTotal: {value: number}, currency: {minorUnit: number}}}} props The editor has no basket. */
  function Content({ billing }) {
    const centimes = billing ? billing.cartTotal.value % 10 ** billing.currency.minorUnit : 0;
    const charged = () => priceFormat.formatPrice(billing.cartTotal.value - centimes, billing.currency);
    const notice = rounding && centimes > 0 && createElement("p", null, createElement("strong", null, rounding.replace("%s", charged)));
    return createElement("div", null, description, notice);
  }

  wcBlocksRegistry.registerPaymentMethod({
    name,
    label: title,
    ariaLabel: title,
    content: createElement(Content),
    edit: createElement(Content),
    canMakePayment: () => true,
  });
})();
