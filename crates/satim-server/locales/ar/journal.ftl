## The page

console-accounts = المحاسبة
console-journal-months = دفتر اليومية حسب الشهر
console-journal-intro = تُسجَّل كل عملية دفع أو استرداد أو إلغاء في تاريخها. ملفات الشهر المنتهي لا تتغير أبدا.
console-journal-month = الشهر
console-journal-under-way = جارٍ
console-journal-files = الملفات
console-journal-xlsx = اليومية (Excel)
console-journal-pdf = الملخص (PDF)
console-journal-period = فترة أخرى
console-journal-from = من
console-journal-to = إلى
console-journal-offer = تنزيل دفتر اليومية لشهر
console-journal-of-dates = يومية هذه الفترة (Excel)

## The journal as a file

console-journal-sheet = اليومية
console-journal-column-date = التاريخ
console-journal-column-amount = المبلغ
console-journal-column-currency = العملة
console-journal-column-kind = نوع الحركة
console-journal-column-reference = المرجع
console-journal-column-order-number = رقم الطلب
console-journal-column-approval-code = رمز الترخيص
console-journal-column-order-id = معرّف الطلب
console-journal-column-remark = ملاحظة
console-journal-column-payment = معرّف الدفعة
console-journal-column-movement = معرّف الحركة
console-journal-kind-payment = دفع
console-journal-kind-refund = استرداد
console-journal-kind-reversal = إلغاء
console-journal-set-aside = مبلغ غير محتسب
console-journal-no-longer-set-aside = خرج من المبالغ غير المحتسبة (لا حركة في البنك)
console-journal-accepted = قُبل بعد المراجعة (لا حركة في البنك)

## The month on one page

console-summary-title = المدفوعات بالبطاقة: { $month }
console-summary-test = هذه مدفوعات تجريبية، ولم تتحرك أي أموال حقيقية.
console-summary-not-over = لم ينته هذا الشهر بعد، وقد تتغير أرقامه.
console-summary-net-total = صافي الشهر
console-summary-with-set-aside = مع المبالغ غير المحتسبة
console-summary-other-currencies = بعملات أخرى
console-summary-count = المدفوعات
console-summary-paid = المدفوع
console-summary-refunded = المسترد
console-summary-reversed = الملغى
console-summary-net = الصافي
console-summary-set-aside = غير محتسب
console-summary-total = المجموع
console-summary-note = مبالغ الجدول بالدينار، قبل عمولات البنك. تُحتسب كل حركة في يومها بتوقيت الجزائر. المبالغ غير المحتسبة لا تدخل في الصافي، لكنها تظهر في كشف البنك.

## Months

console-month-1 = جانفي
console-month-2 = فيفري
console-month-3 = مارس
console-month-4 = أفريل
console-month-5 = ماي
console-month-6 = جوان
console-month-7 = جويلية
console-month-8 = أوت
console-month-9 = سبتمبر
console-month-10 = أكتوبر
console-month-11 = نوفمبر
console-month-12 = ديسمبر
