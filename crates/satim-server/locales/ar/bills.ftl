# The console's pages about bills.

## The list

console-bills = الفواتير
console-bill-new = فاتورة جديدة
console-bills-from-sheet = استيراد جدول
console-bills-preferences = التذكير التلقائي
console-bills-none-yet = ليست لديك فواتير بعد
console-bills-what = الفاتورة طلب مبلغ من زبون: رسوم دراسة، اشتراك أو إيجار. لكل فاتورة رابط يدفع عبره ببطاقة CIB أو الذهبية. سترى هنا من دفع، ومن تأخر، وما بقي مستحقًا.
console-bills-how = أنشئ فاتورة يدويًا، أو استورد ملف Excel لإنشائها كلها دفعة واحدة.
console-bills-total-open = الباقي المستحق
console-bills-total-late = منه المتأخر
console-bills-total-paid = المدفوع بالبطاقة
console-bills-total-settled = المسدَّد بطريقة أخرى
console-bills-count = الفواتير:
console-bills-by-import = حسب الاستيراد
console-bills-earlier-imports = عمليات استيراد أقدم
console-bills-import-paid = المدفوعة:
console-bills-import-late = المتأخرة:
console-bills-import-due = الباقي:
console-bills-search = المرجع أو الاسم أو البريد أو الهاتف
console-bills-any = الكل
console-bills-filter-open = غير مدفوعة
console-bills-filter-late = متأخرة
console-bills-filter-paid = مدفوعة بالبطاقة
console-bills-filter-settled = مسدَّدة بطريقة أخرى
console-bills-filter-void = ملغاة
console-bills-only-import = فواتير استيراد واحد فقط.
console-bills-only-customer = فواتير زبون واحد فقط.
console-bills-only-series = فواتير سلسلة واحدة فقط.
console-bills-show-all = عرض كل الفواتير
console-bills-no-match = لا توجد فاتورة مطابقة.
console-bills-too-vague = يطابق هذا البحث زبائن كثيرين، وقد لا تظهر بعض الفواتير. أضف بضعة أحرف.
console-bills-newest = الأحدث
console-bills-older = الأقدم

## One bill

console-bill = الفاتورة
console-bill-status-open = غير مدفوعة
console-bill-status-late = متأخرة
console-bill-status-paid = مدفوعة
console-bill-status-settled = مسدَّدة
console-bill-status-void = ملغاة
console-bill-customer = الزبون
console-bill-nameless = بدون اسم
console-bill-due-on = تاريخ الاستحقاق
console-bill-amount-paid = المقبوض بالبطاقة بعد الاسترداد
console-bill-same-customer = فواتير هذا الزبون
console-bill-same-import = فواتير الاستيراد نفسه
console-bill-address = رابط الفاتورة
console-bill-address-open = أعطِ الزبون هذا الرابط. لا يتغير أبدًا، ويبقى صالحًا بعد تاريخ الاستحقاق.
console-bill-address-closed = ما زال بإمكان الزبون فتح هذا الرابط، لكن لم يبق فيه ما يُدفع.
console-bill-payments = المدفوعات بالبطاقة
console-bill-extra-money = قُبل أيضًا دفع بالبطاقة لهذه الفاتورة. إن لم يكن مستحقًا على الزبون فأعده إليه من صفحة ذلك الدفع.
console-bill-erased = مُحيت بيانات الزبون ووصف هذه الفاتورة.
console-bill-deed-created = إنشاء الفاتورة
console-bill-deed-imported = إنشاء الفاتورة بالاستيراد
console-bill-deed-repeated = إنشاء الفاتورة بالتكرار
console-bill-deed-corrected = تصحيح الفاتورة
console-bill-deed-settled = تسجيلها مسدَّدة
console-bill-deed-voided = إلغاء الفاتورة
console-bill-deed-reopened = إعادة فتح الفاتورة
console-bill-deed-stopped = إيقاف التكرار
console-bill-former-amount = المبلغ السابق:

## Series

console-bill-repeat = التكرار
console-bill-repeat-never = مرة واحدة
console-bill-repeat-monthly = كل شهر
console-bill-repeat-quarterly = كل ثلاثة أشهر
console-bill-repeat-yearly = كل سنة
console-bill-repeat-hint = تُحسب التواريخ من تاريخ الاستحقاق، وإلا فمن اليوم. تُنشأ كل فاتورة قبل استحقاقها بـ { $days } أيام، إلى أن توقف التكرار. إن كانت بعض التواريخ قد مضت، تُنشأ آخر فواتيرها فورًا ({ $most } على الأكثر).
console-bill-next = ستُنشأ الفاتورة التالية يوم { $made }، وتُستحق يوم { $due }. ستكون نسخة من أحدث فاتورة.
console-bill-series-ended = توقف التكرار: لن تُنشأ فاتورة أخرى.
console-bill-whole-series = عرض السلسلة كاملة

## The form

console-bill-correct = تصحيح الفاتورة
console-bill-name = اسم الزبون
console-bill-email = البريد الإلكتروني
console-bill-phone = الهاتف
console-bill-optional = (اختياري)
console-bill-reference-hint = (احتفظ بهذا المرجع أو اكتب رقمك الخاص)
console-bill-create = إنشاء الفاتورة
console-bill-save = حفظ
console-bill-back = العودة إلى الفاتورة
console-bill-fault-reference-in-use = هذا المرجع مستعمل في فاتورة أخرى. اختر مرجعًا آخر.
console-bill-fault-email = اكتب عنوانًا واحدًا، مثل client@example.dz.
console-bill-fault-phone = اكتب رقمًا واحدًا، مثل 0550000000. إن كان أجنبيًا فابدأ برمز البلد.
console-bill-fault-due-on = اكتب تاريخًا بين 2000 و2099، مثل 31/01/2027.

## Changes

console-bill-do-settle = تسجيلها مسدَّدة
console-bill-do-correct = تصحيح
console-bill-do-void = إلغاء الفاتورة
console-bill-do-reopen = إعادة فتح الفاتورة
console-bill-do-stop = إيقاف التكرار
console-bill-effect-correct = لا يتغير الرابط ولا المرجع: سيرى الزبون فيه الفاتورة المصححة.
console-bill-effect-correct-series = ستأخذ فواتير السلسلة التالية هذا المبلغ وهذا الزبون وهذا الوصف.
console-bill-effect-settle = قبضت هذا المبلغ كاملًا بغير البطاقة. لن يستطيع الزبون دفع هذه الفاتورة عبر الإنترنت، ولن يصله تذكير بها.
console-bill-effect-void = لم تعد تطلب هذا المبلغ. لن يستطيع الزبون دفع هذه الفاتورة، ولن يصله تذكير بها. إن أخطأت يمكنك إعادة فتحها.
console-bill-effect-reopen = ستعود الفاتورة مستحقة الدفع، بالرابط نفسه. إن كانت مسدَّدة فستُحذف طريقة التسديد والملاحظة.
console-bill-effect-reopen-paid = قُبل دفع بالبطاقة لهذه الفاتورة، لذلك ستصبح مدفوعة ولن يُطلب من الزبون شيء.
console-bill-effect-stop = لن تُنشأ فاتورة أخرى، وتبقى الفواتير الموجودة مستحقة. للاستئناف لاحقًا أنشئ فاتورة جديدة.
console-bill-being-paid = قد يكون الزبون يدفع بالبطاقة الآن. انتظر بضع دقائق إن استطعت. إن وصل ماله بعد تغييرك فستُفتح مراجعة لتقبله أو تعيده.
console-bill-method = طريقة التسديد
console-bill-method-cash = نقدًا
console-bill-method-cheque = صك
console-bill-method-transfer = تحويل
console-bill-note = ملاحظة
console-bill-note-hint = (اختياري، مثل رقم الصك)
console-bill-void-and-stop = إيقاف التكرار أيضًا
console-bill-void-and-stop-hint = وإلا تُلغى هذه الفاتورة وحدها، وتُنشأ التالية في موعدها.
console-done-bill-created = أُنشئت الفاتورة. يمكنك إعطاء رابطها للزبون.
console-done-bill-found = هذه الفاتورة موجودة من قبل، ولم تُنشأ مرة ثانية.
console-done-bill-corrected = صُحّحت الفاتورة.
console-done-bill-settled = سُجّلت الفاتورة مسدَّدة.
console-done-bill-voided = أُلغيت الفاتورة.
console-done-bill-reopened = عادت الفاتورة مستحقة الدفع.
console-done-bill-stopped = توقف التكرار.
console-done-bill-stale = لم يُنفَّذ شيء: تغيرت الفاتورة منذ فتحت الصفحة. هذه حالتها الآن.
