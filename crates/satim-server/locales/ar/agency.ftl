# The console's pages for an agency: its merchants, their settings, and the audit log.

## All merchants

console-merchant = التاجر
console-merchant-add = إضافة تاجر
console-merchants-none = لا يوجد أي تاجر بعد. لإضافة أول تاجر، تحتاج إلى بيانات الدخول التي سلّمتها له ساتيم.
console-merchants-suspended = الموقوفون:
console-merchants-in-need = يتطلبون تدخلا
console-merchants-first = في أعلى القائمة
console-merchants-all-well = كل شيء على ما يرام
console-merchants-search = اسم المتجر أو الاسم المختصر
console-merchants-no-match = لا يوجد تاجر بهذا الاسم.
console-merchants-back = العودة إلى التجار
console-page-of = الصفحة { $page } من { $pages }
console-page-previous = السابقة
console-page-next = التالية
console-need-none = نشط
console-need-suspended = موقوف
console-need-worker = المهام متأخرة
console-need-recovery = البحث عن طلبات مفقودة
console-need-credentials = بيانات الدخول مرفوضة
console-need-check = فشل آخر فحص
console-need-gateway = تعذّر التحقق من الطلبات
console-need-reviews = مراجعات
console-need-unknown = عمليات مجهولة النتيجة
console-need-webhook = الإشعارات لا تصل
console-need-dead = إرسالات متوقفة

## Suspension

console-suspend = إيقاف
console-resume = استئناف
console-suspend-title = إيقاف هذا التاجر
console-suspend-warning = لن يتمكن زبائنه من بدء أي دفع، حتى برابط استلموه من قبل. تستمر متابعة المدفوعات السابقة والإشعار بها، ويمكن استردادها. يمكنك استئناف نشاطه في أي وقت.
console-suspended-title = هذا التاجر موقوف.
console-suspended-body = لا يمكن للزبائن بدء أي دفع. تستمر متابعة المدفوعات السابقة، ويمكن استردادها.
console-suspended-ask = لا يستأنف نشاطه إلا مدير الخدمة.
console-fault-suspended = لا يمكن إنشاء رابط دفع ما دام التاجر موقوفا.
console-done-renewal-suspended = لم يُجدَّد الرابط لأن التاجر موقوف.
console-done-suspended = أُوقف التاجر، ولن يقبل أي دفعة جديدة.
console-done-resumed = عاد التاجر إلى قبول المدفوعات.

## A merchant's settings

console-settings-from-file = هذا التاجر معرَّف في ملف الإعدادات. لتعديله، عدّل ذلك الملف ثم أعد تشغيل الخدمة.
console-settings-no-gateway = لا يحتوي الملف على حساب لدى ساتيم، لذلك لا يستقبل هذا التاجر أي دفعة بنفسه.
console-settings-address = عنوان صفحات الدفع
console-settings-unopenable = لا يمكن لهذا التاجر قبول المدفوعات ولا متابعتها بإعداداته الحالية. صحّحها أدناه ثم احفظ.
console-done-merchant-added = أُضيف التاجر. أنشئ الآن مفتاح API لمتجره، وادعُ فريقه.
console-done-merchant-saved = حُفظت الإعدادات.
console-done-merchant-unchanged = هذه الإعدادات محفوظة من قبل.
console-done-merchant-checked = فُحص الحساب للتو.
console-done-merchant-unchecked = حُفظت الإعدادات، لكن الحساب لم يُفحص. افحصه بعد دقيقة.
console-done-check-too-soon = فُحص الحساب عدة مرات للتو. أعد المحاولة بعد دقيقة.
console-upload-too-large = يتجاوز حجم الاستمارة وملفاتها { $most } ميغابايت. ارجع واختر شعارات أصغر.
console-no-key-make = أنشئ مفتاحا على جهاز الخدمة:
console-no-key-add = ضعه في أعلى ملف الإعدادات، ثم أعد تشغيل الخدمة:
console-no-key-keep = احتفظ بنسخة من المفتاح بعيدا عن النسخ الاحتياطية. فمن دونه لا يمكن قراءة بيانات دخول التجار.

## The merchant form

console-form-shop = المتجر
console-form-gateway = الحساب لدى ساتيم
console-form-gateway-new = تُحفظ هذه البيانات مشفّرة، ولن تُعرض مرة أخرى.
console-form-gateway-stored = لا يُعرض ما هو محفوظ. اترك الحقل فارغا للإبقاء على قيمته.
console-form-stored = دون تغيير
console-form-remove-callbacks = تعطيل إشعارات ساتيم
console-form-look = الشعارات واللون
console-form-logo-limits = الشعار ملف PNG أو JPEG أو WebP أو GIF، لا يتجاوز { $size } كيلوبايت و{ $side } بكسل في كل ضلع.
console-form-remove-logo = إزالة
console-form-checkout = الشروط والعنوان
console-form-texts = نصوص صفحات الدفع
console-form-texts-hint = الحقل الفارغ يُبقي على النص المعتاد، المعروض بالرمادي. ويُستبدل { "{ $shop }" } باسم المتجر.
console-form-other-text = نص آخر للتعديل
console-form-choose-text = اختر نصا…
console-form-new-wording = صياغته الجديدة
console-form-webhook = وجهة الإشعارات الأولى (اختياري)
console-form-save = حفظ
console-form-add = إضافة التاجر
console-form-then-checked = يُفحص الحساب بعد ذلك لدى ساتيم، دون تحويل أي مال.
console-form-refused = لم يُحفظ أي شيء.
console-form-reopen = فتح الإعدادات الحالية في تبويب جديد
console-text-checkout-pay = زر الدفع
console-text-terms-sale-body = شروط البيع، إن لم تكن لها صفحة
console-text-terms-payment-body = شروط الدفع الإلكتروني، إن لم تكن لها صفحة
console-field-name = الاسم المختصر
console-hint-name = يُستعمل في العناوين والأوامر، ولا يتغير أبدا. مثال: librairie-aures
console-field-shop-name = اسم المتجر
console-hint-shop-name = الاسم المسجَّل لدى ساتيم. يراه الزبائن في كل صفحة وكل إيصال.
console-field-shop-contact = بيانات الاتصال
console-hint-shop-contact = العنوان والهاتف والسجل التجاري، كل منها في سطر.
console-field-shop-url = موقع المتجر
console-hint-shop-url = يعود إليه الزبائن، ما لم تحدد الدفعة صفحة أخرى.
console-field-gateway-username = اسم مستخدم API
console-hint-gateway-username = قد يختلف عن اسم الدخول إلى فضاء التاجر لدى ساتيم.
console-field-gateway-password = كلمة مرور API
console-hint-gateway-password = لكل من منصة التجربة والمنصة الفعلية كلمة مرور خاصة بها.
console-field-gateway-terminal-id = معرّف الجهاز
console-hint-gateway-terminal-id = مثال: E010900001
console-field-gateway-base-url = عنوان البوابة، للتدرّب
console-hint-gateway-base-url = عنوان المحاكي. اتركه فارغا لاستعمال ساتيم.
console-field-gateway-callback-secrets = سرّ إشعارات ساتيم (اختياري)
console-hint-gateway-callback-secrets = فقط إن سلّمتك ساتيم سرّا. تُؤكَّد المدفوعات من دونه أيضا.
console-field-shop-logo = شعار المتجر
console-hint-shop-logo = في أعلى الصفحات والإيصال.
console-field-checkout-card-logo = شعار CIB/الذهبية
console-hint-checkout-card-logo = على زر الدفع. توفّره ساتيم أو بنكك.
console-field-checkout-support-logo = شعار الرقم الأخضر 3020
console-hint-checkout-support-logo = بجانب رقم المساعدة. توفّره ساتيم.
console-field-shop-color = اللون
console-hint-shop-color = لون زر الدفع والإيصال.
console-field-shop-terms-url = صفحة شروط البيع
console-hint-shop-terms-url = يوافق عليها الزبائن قبل الدفع.
console-field-checkout-payment-terms-url = صفحة شروط الدفع الإلكتروني (اختياري)
console-hint-checkout-payment-terms-url = إن لم توجد، تعرض الخدمة نصها الخاص.
console-field-public-url = عنوان دفع خاص (اختياري)
console-hint-public-url = مثل pay.example.dz. يجب أن يكون هذا النطاق موجَّها إلى هذه الخدمة، مع شهادة أمان.
console-field-webhook-url = العنوان
console-hint-webhook-url = تُعلم الخدمة المتجر على هذا العنوان بكل دفع واسترداد.
console-field-webhook-secret = سرّ التوقيع
console-hint-webhook-secret = انسخه الآن إلى المتجر، فلن يُعرض مرة أخرى. يمكنك أيضا لصق سرّ المتجر.

## What is wrong with it

console-mistake-missing = املأ هذا الحقل.
console-mistake-name = استعمل فقط حروفا لاتينية دون علامات وأرقاما وشرطات ونقاطا، وابدأ بحرف أو رقم.
console-mistake-name-taken = هذا الاسم مستعمل. اختر اسما آخر.
console-mistake-length = هذا النص طويل جدا.
console-mistake-color = اكتب لونا بصيغة ست خانات ست عشرية.
console-mistake-address = اكتب عنوان صفحة ويب، مثل https://example.dz
console-mistake-own-address = اكتب عنوان HTTPS عاما دون مسار، لا يستعمله تاجر آخر.
console-mistake-gateway-address = لا يمكن استعمال هذا العنوان. انسخ العنوان الذي يعرضه المحاكي، أو اترك الحقل فارغا.
console-mistake-credential = لا يمكن استعمال هذه القيمة. انسخها من جديد مما أرسلته ساتيم.
console-mistake-password-again = تغيّر اسم المستخدم أو عنوان البوابة، لذلك أدخل كلمة المرور من جديد.
console-mistake-logo = اختر صورة PNG أو JPEG أو WebP أو GIF سليمة، لا تتجاوز { $size } كيلوبايت و{ $side } بكسل في كل ضلع.
console-mistake-wording = هذا النص طويل جدا أو يتعذر عرضه. لا تستعمل الأقواس المعقوفة إلا كما في النص المعتاد.
console-mistake-no-text-chosen = اختر النص الذي يحل هذا محله.
console-mistake-webhook-url = اكتب عنوان HTTPS يمكن الوصول إليه من الإنترنت.
console-mistake-webhook-secret = هذا ليس سرّ توقيع. يجب أن يكون كاملا، ويبدأ عادة بـ whsec.
console-mistake-elsewhere = هناك إعداد خاطئ لا تعرضه هذه الاستمارة. اطلب من مدير الخدمة تصحيحه.
console-mistake-too-often = عُدّل هذا التاجر مرات كثيرة. أعد الحفظ بعد دقيقة.
console-mistake-stale = عُدّل هذا التاجر منذ أن فتحت هذه الصفحة. ما كتبته باقٍ أدناه لتتمكن من نسخه.
console-mistake-no-key = تُحفظ بيانات دخول التاجر مشفّرة، وليس لهذه الخدمة مفتاح تشفير بعد.

## Checks

console-checks-gateway = فحص الحساب
console-checks-certification = من أجل الاعتماد
console-checks-asked = آخر فحص: { $time }
console-checks-never = لم تُفحص بيانات الدخول هذه هنا بعد.
console-checks-run = افحص الآن
console-checks-failed = كشف الفحص عن خلل.
console-check-gateway-answers = البوابة تستجيب.
console-check-gateway-unreachable = يتعذر الوصول إلى البوابة على { $subject }، لذلك لا يمكن للزبائن الدفع.
console-check-gateway-slow = لم تستجب البوابة في الوقت المحدد. أعد الفحص لاحقا.
console-check-gateway-failing = البوابة معطلة. أعد الفحص لاحقا، وأبلغ ساتيم إن استمر ذلك.
console-check-gateway-other = العنوان { $subject } ليس عنوان البوابة، أو أنها مغلقة للصيانة.
console-check-tls-trusted = شهادة البوابة موثوقة.
console-check-tls-failed = يتعذر إنشاء اتصال آمن بالبوابة، لذلك لا يمكن للزبائن الدفع. أبلغ مدير الخدمة.
console-check-credentials-accepted = اسم المستخدم وكلمة المرور مقبولان. معرّف الجهاز لا يُختبر إلا بعملية دفع.
console-check-credentials-refused = ترفض ساتيم اسم المستخدم أو كلمة المرور، لذلك لا يمكن للزبائن الدفع. يجب إدخال بيانات API الخاصة بهذه المنصة (التجريبية أو الفعلية).
console-check-calls-all = يُسمح للجهاز بالاسترداد والحجز والبحث عن الطلبات.
console-check-calls-some = يُسمح للجهاز بباقي العمليات.
console-check-call-unclear = لا يوضح رد ساتيم إن كان يُسمح للجهاز باستعمال { $subject }. أعد الفحص لاحقا.
console-check-no-refund = لا يُسمح للجهاز بالاسترداد. اطلب ذلك من ساتيم عن طريق بنكك.
console-check-no-status = لا يُسمح للجهاز باستعمال { $subject }. تعمل المدفوعات من دونه.
console-check-no-search = لا يُسمح للجهاز بالبحث عن طلب برقمه، وهو ما يلزم بعد استرجاع نسخة احتياطية. اطلب { $subject } من ساتيم.
console-check-no-decline = لا يُسمح للجهاز بإغلاق صفحة دفع قديمة، فقد يدفع الزبون فيها. اطلب { $subject } من ساتيم.
console-check-no-holds = لا يُسمح للجهاز بتحصيل مبلغ محجوز أو تحريره. إن كان المتجر يحجز المبالغ، فاطلب التفويض المسبق من ساتيم.
console-check-secret-expired = انتهت صلاحية كل أسرار { $subject }. أضف سرّا جديدا.
console-check-secret-expiring = تنتهي قريبا صلاحية آخر سرّ لـ { $subject }. أضف سرّا جديدا.
console-check-address-public = صفحات الدفع على العنوان { $subject }
console-check-address-private = تتطلب اختبارات ساتيم عنوان HTTPS عاما، وصفحات الدفع على العنوان { $subject }
console-check-pages-complete = الاسم والشعارات والشروط مضبوطة، ورمز التحقق مفعّل.
console-check-no-name = تعرض الصفحات الاسم المختصر. أدخل اسم المتجر المسجَّل لدى ساتيم.
console-check-no-logo = شعار المتجر ناقص.
console-check-no-receipt-logo = يتعذر عرض الشعار في إيصالات PDF. احفظه من جديد بصيغة PNG.
console-check-no-terms = صفحة شروط البيع ناقصة.
console-check-no-card-logo = شعار CIB/الذهبية ناقص في زر الدفع.
console-check-no-support-logo = شعار الرقم الأخضر 3020 ناقص.
console-check-no-captcha = رمز التحقق معطّل. يمكن لمدير الخدمة تفعيله.
console-check-no-mail = لا يمكن إرسال الإيصالات بالبريد الإلكتروني حتى يضبط المدير خادم بريد للخدمة.

## The audit log

console-audit-of-service = من عدّل تاجرا أو مفتاحا أو وجهة إشعارات أو مشغّلا، في الخدمة كلها.
console-audit-of-merchant = من عدّل هذا التاجر أو مفاتيحه أو وجهات إشعاراته أو فريقه.
console-audit-empty = لم يُسجَّل أي تعديل.
console-audit-what = التعديل
console-audit-who = بواسطة
console-audit-whole-service = الخدمة
console-action-merchant-added = إضافة تاجر
console-action-merchant-changed = تعديل الإعدادات
console-action-merchant-suspended = إيقاف تاجر
console-action-merchant-resumed = استئناف نشاط تاجر
console-action-webhook-changed = تعديل وجهة إشعارات
